#pragma once

#include "answer/focus.h"
#include "answer/material.h"

namespace vidask::answer {

// At most `count` captions whose frames are worth showing: half match the queries, in their own words or in what is
// said during them, and the rest are spread over the window.
Picks pick_frames(const Material& material, const Focus& focus, std::size_t count);

// At most `count` lines of speech, chosen in the same way.
Picks pick_speech(const Material& material, const Focus& focus, std::size_t count);

}  // namespace vidask::answer
