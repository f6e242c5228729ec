#pragma once

#include "answer/gather.h"
#include "timeline/caption_file.h"
#include "vidask/options.h"

namespace vidask::api {

// Whether the question is answered from the file or folder, which must then exist.
bool reads_video(const AskOptions& options);

// The video's part of the options' caption file, if they name one.
using GivenCaptions = std::optional<timeline::ImportedCaptions>;
GivenCaptions read_captions(const timeline::Context& context, const fs::path& video, const AskOptions& options);

// From those captions, or else from the video's index or a coarse pass.
answer::Gathered material_for(const timeline::Context& context, const fs::path& video, const Question& question,
                              const AskOptions& options, const GivenCaptions& captions);

}  // namespace vidask::api
