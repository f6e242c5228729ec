#pragma once

#include <array>

#include "cli/command.h"

namespace vidask::cli {

// Each is a file in commands/.
void add_ask_command(Command& program);
void add_search_command(Command& program);
void add_track_commands(Command& program);
void add_summarize_command(Command& program);
void add_table_command(Command& program);
void add_frames_command(Command& program);
void add_complexity_command(Command& program);
void add_eval_commands(Command& program);
void add_score_command(Command& program);
void add_report_command(Command& program);
void add_curate_commands(Command& program);
void add_exchange_commands(Command& program);
void add_server_commands(Command& program);
void add_upkeep_commands(Command& program);
void add_completion_command(Command& program);

// In the order of the help.
inline constexpr std::array command_groups = {
    add_ask_command,         //
    add_search_command,      //
    add_summarize_command,   //
    add_table_command,       //
    add_track_commands,      //
    add_frames_command,      //
    add_complexity_command,  //
    add_eval_commands,       //
    add_score_command,       //
    add_report_command,      //
    add_curate_commands,     //
    add_exchange_commands,   //
    add_server_commands,     //
    add_upkeep_commands,     //
    add_completion_command,
};

}  // namespace vidask::cli
