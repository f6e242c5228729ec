#pragma once

#include "formats/json.h"
#include "vidask/scoring.h"

namespace vidask {

// An object, to which a command may add members. Rates keep every digit, to be compared with other scorers'.
Json json_of(const Scores& scores);
Json json_of(const BadRow& row);

}  // namespace vidask
