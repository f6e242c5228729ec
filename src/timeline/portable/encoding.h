#pragma once

#include <string>
#include <string_view>

#include "store/portable.h"

// One video's timeline as bytes. docs/scaling.md gives the layout.
namespace vidask::timeline {

std::string encode(const store::PortableTimeline& timeline);
// Throws ErrorCode::bad_input for bytes that are not one timeline.
store::PortableTimeline decode(std::string_view bytes);

}  // namespace vidask::timeline
