#pragma once

#include <string>
#include <utility>
#include <vector>

#include "vidask/options.h"

namespace vidask::api {

struct Range {
  double least = 0;
  double most = 0;
  bool zero_is_unset = false;  // Then 0 is allowed too.
};

// Each binds a name to a member. Times are in seconds, and may be typed as "1:30".
Option flag(const char* name, const char* help, bool& member);
Option integer(const char* name, const char* help, int& member, Range range);
Option integers(const char* name, const char* help, std::vector<int>& member, Range range);
Option number(const char* name, const char* help, double& member, Range range);
Option seconds(const char* name, const char* help, double& member, Range range);
Option times(const char* name, const char* help, std::vector<double>& member, Range range);
Option text(const char* name, const char* help, std::string& member);
Option path(const char* name, const char* help, std::filesystem::path& member);

// One of `names`, or empty for "not set".
Option word(const char* name, const char* help, std::string& member, const std::vector<std::string>& names);

// `names` follow the order of the enumerators, which count from 0.
Option choice_by_place(const char* name, const char* help, std::vector<std::string> names, std::size_t current,
                       std::function<void(std::size_t)> choose);

template <class Enum>
Option choice(const char* name, const char* help, Enum& member, std::vector<std::string> names) {
  return choice_by_place(name, help, std::move(names), static_cast<std::size_t>(member),
                         [&member](std::size_t place) { member = static_cast<Enum>(place); });
}

// Those of indexing, and the model that answers.
OptionTable answering_model_options(Settings& settings);

// Throws ErrorCode::usage unless every member that `table` covers is in range.
template <class Options>
void check_ranges(Options options, OptionTable (&table)(Options&)) {
  for (const Option& option : table(options)) option.check();
}

}  // namespace vidask::api
