#pragma once

#include "answer/gather.h"
#include "vidask/options.h"

namespace vidask::api {

// Whether the question is answered from the file or folder, which must then exist.
bool reads_video(const AskOptions& options);

// From the options' caption file, or else from the video's index or a coarse pass.
answer::Gathered material_for(const timeline::Context& context, const fs::path& video, const Question& question,
                              const AskOptions& options);

}  // namespace vidask::api
