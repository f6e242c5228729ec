#pragma once

#include <functional>

#include "curate/question_set.h"
#include "timeline/speech.h"

namespace vidask::curate {

// Empty when no transcripts are to be made.
using Transcribe = std::function<timeline::Speech(const fs::path&)>;

// `options.out` is new or empty. The export is whole or not at all. Before it is put in place, the export is read back
// as `eval` will read it.
Published export_set(QuestionSet set, const PublishOptions& options, const Transcribe& transcribe,
                     const Observer& observer);

}  // namespace vidask::curate
