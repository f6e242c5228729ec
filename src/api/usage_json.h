#pragma once

#include "formats/json.h"
#include "vidask/services.h"

namespace vidask {

// Totals over all models, and each one's own under "models". A count of tokens is null if nothing of it is known.
Json json_of(const Usage& usage);

}  // namespace vidask
