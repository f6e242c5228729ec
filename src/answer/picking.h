#pragma once

#include <span>

#include "answer/focus.h"
#include "answer/prompt.h"

// Each function that picks gives at most `count` places among `lines`, inside the focus's window. Most match its
// queries, and the rest are spread evenly as an overview.
namespace vidask::answer {

// Captions whose frames are worth showing. One also matches by what is said or written during it.
Picks pick_frames(std::span<const Line> lines, const Focus& focus, std::size_t count);

// Lines to read, of one track or of all. The best matches bring their neighbours, which may finish the sentence.
Picks pick_lines(std::span<const Line> lines, const Focus& focus, std::size_t count,
                 std::optional<Evidence::Source> track = {});

// The lines that overlap the window; all of them if there is none.
Picks inside(std::span<const Line> lines, const std::optional<TimeSpan>& window);

// What "first" or "last" in the question adds to a match at this share of the video.
float lean_bonus(TimeCues::Lean lean, double share);

// Adds the picks to their tracks, which must hold no later ones.
void show(Shown& shown, std::span<const Line> lines, const Picks& picks);

// Those of `picks` that belong to one track.
Picks of_track(std::span<const Line> lines, Picks picks, Evidence::Source track);

}  // namespace vidask::answer
