#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cli/command.h"

namespace vidask::cli {

// The scripts in shells/ run `vidask __complete WORD...`, with the unfinished word last.
inline constexpr std::string_view completion_request = "__complete";

// A line for each way to finish the last word, with its help after a space; or the one line ":files".
// `common` is the options that every command takes.
std::string completions(const Command& program, const OptionTable& common, std::span<const char* const> words);

}  // namespace vidask::cli
