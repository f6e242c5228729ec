#pragma once

#include "store/portable.h"

namespace vidask::timeline {

// Readers of the store take for granted what indexing writes. This throws ErrorCode::bad_input for anything else.
void check_soundness(const store::PortableTimeline& timeline);

}  // namespace vidask::timeline
