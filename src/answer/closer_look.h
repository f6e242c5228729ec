#pragma once

#include "answer/gather.h"

namespace vidask::answer {

// Like gather(), for someone who is waiting. A video that would be slow to index gets a coarse pass, and a closer look
// where the question points: at a time that it names, and around the moments that match it best.
Gathered gather_promptly(const timeline::Context& context, const fs::path& file, const AnswerOptions& options,
                         const Question& question);

}  // namespace vidask::answer
