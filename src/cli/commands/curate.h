#pragma once

#include "cli/command.h"
#include "vidask/curation.h"

namespace vidask::cli {

// The first argument of each subcommand of `curate`.
inline const Command::Path& project_folder(Command& command) { return command.path("PROJECT", "The project's folder"); }

// --by, which is the user's login name unless it is given.
const std::string& person(Command& command);

// --by, --note and --undo, for a command that decides this.
const Verdict& verdict_of(Command& command, Decision decision);

// Prints what a step did, as in "Added 3 videos", tells of its problems, and gives the exit status.
ExitStatus report_step(Session& session, const StepResult& result, const char* verb, const char* noun);

void add_video_commands(Command& curate);
void add_question_commands(Command& curate);
void add_publishing_commands(Command& curate);

}  // namespace vidask::cli
