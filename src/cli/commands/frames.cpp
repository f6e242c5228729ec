#include "cli/commands.h"
#include "cli/session.h"
#include "cli/text.h"

namespace vidask::cli {
namespace {

std::string to_text(const FramesResult& result) {
  std::vector<Row> rows;
  rows.reserve(result.frames.size());
  for (const SavedFrame& frame : result.frames) rows.push_back({clock_time(frame.time, 3), frame.path});
  return table(rows);
}

}  // namespace

void add_frames_command(Command& program) {
  Command& command =
      program.add("frames", "Save frames as images", "  vidask frames film.mp4 --at 2.5,1:30 --out stills");
  const auto& video = command.video();
  const auto& options = command.options(frame_options);
  command.action = [&](Session& session) {
    return session.report(session.engine.frames(video, options, session.observer), to_text);
  };
}

}  // namespace vidask::cli
