#pragma once

#include "curate/distractors.h"
#include "curate/interview.h"

namespace vidask::curate {

// Four wrong answers from a model that sees the video, or as many as it could find.
answer::Task<std::vector<Written>> propose(Interview& viewer, const ProjectVideo& video, const Item& item,
                                           const WritingOptions& options, Meanings& meanings);

// The right option, then the wrong ones. A capable model evens out their wording, which is taken only if it passes the
// checks. Throws ErrorCode::bad_input if the item has too few wrong answers.
answer::Task<std::vector<Written>> merge(Interview& editor, const Item& item, Meanings& meanings);

// "A. text" on a line for each.
std::string lettered(const std::vector<Written>& options);
// The options that the last line of a reply names, as in "A, C". Nothing if it is no such list, nor "none".
std::optional<std::vector<int>> letters_in(std::string_view reply);

}  // namespace vidask::curate
