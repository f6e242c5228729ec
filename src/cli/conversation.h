#pragma once

#include <filesystem>

#include "cli/session.h"

namespace vidask::cli {

// What `ask` is told, apart from the question.
struct Asking {
  const std::filesystem::path& video;
  const AskOptions& options;
  const ClipOptions& clips;
};

// Answers each line of standard input in the light of those before it, until the input ends.
ExitStatus converse(Session& session, const Asking& asking);

}  // namespace vidask::cli
