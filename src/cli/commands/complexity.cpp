#include <format>

#include "cli/commands.h"
#include "cli/session.h"
#include "cli/text.h"

namespace vidask::cli {
namespace {

std::string to_text(const std::vector<VideoComplexity>& videos) {
  std::vector<Row> rows = {{"V_CPX", "D_CPX", "WINDOW", "FRAMES", "PATH"}};
  for (const VideoComplexity& video : videos) {
    if (video.windows.empty()) rows.push_back({"failed", "-", "-", "-", video.outcome.path});
    for (const VideoComplexity::AtWindow& at : video.windows) {
      rows.push_back({std::format("{:.2f}", at.complexity), std::format("{:.2f}", at.complexity_duration),
                      std::to_string(at.window), std::to_string(video.frames), video.outcome.path});
    }
  }
  return table(rows);
}

}  // namespace

void add_complexity_command(Command& program) {
  Command& command = program.add("complexity", "Measure how much changes per second, as VideoAds does",
                                 "  vidask complexity ads/ --window 3,10 --format csv");
  const auto& paths = command.paths();
  const auto& options = command.options(complexity_options);
  command.formats = {"text", "json", "csv"};
  command.action = [&](Session& session) {
    return session.report(session.engine.complexity(paths, options, session.observer), to_text);
  };
}

}  // namespace vidask::cli
