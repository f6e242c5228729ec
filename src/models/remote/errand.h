#pragma once

#include "models/remote/service.h"

namespace vidask::models::remote {

// Takes one job to its reply, through every retry, but does not call on_reply. `waiting` can cancel it between
// attempts, and hears of long waits. A fault that every request would meet throws ModelUnavailable.
Reply run_errand(Service& service, Link& link, const ChatJob& job, const Observer& waiting);

}  // namespace vidask::models::remote
