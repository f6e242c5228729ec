#pragma once

#include "answer/gather.h"
#include "vidask/summary.h"

namespace vidask::library {

// Gives the text and the chapters, which cover the context's range.
Summary summarize(const timeline::Context& context, const timeline::Video& video, const answer::Material& material,
                  const SummaryOptions& options);

}  // namespace vidask::library
