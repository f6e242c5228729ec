#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "models/remote/provider.h"

namespace vidask::models::remote {

// Makes the call and reads its reply, whole or streamed, into a draft that has a finish. The text is free of reasoning
// and secrets. A stream that loops is broken off. Throws Fault.
Draft fetch_reply(const Provider& provider, const Address& address, Link& link, const Call& call,
                  const std::function<void(std::string_view)>& on_text);

}  // namespace vidask::models::remote
