#pragma once

#include <filesystem>

#include "cli/session.h"

namespace vidask::cli {

// Answers each line of standard input in the light of those before it, until the input ends.
ExitStatus converse(Session& session, const std::filesystem::path& video, const AskOptions& options,
                    const ClipOptions& clips);

}  // namespace vidask::cli
