#pragma once

#include <string>

#include "vidask/services.h"

namespace vidask::cli {

// The usage of a result, or of a list of them.
struct Spending {
  Usage usage;
  bool is_dry_run = false;

  template <class Result>
  void add(const Result& result) {
    if constexpr (requires { result.is_dry_run; }) is_dry_run |= result.is_dry_run;
    if constexpr (requires { result.usage; }) {
      for (const ModelUsage& entry : result.usage) add_usage(usage, entry);
    }
    if constexpr (requires { result.begin(); }) {
      for (const auto& item : result) add(item);
    }
  }
};

// Such as "openai:gpt-5: 12 requests (2 cached), 3400 prompt and 180 reply tokens".
std::string usage_text(const ModelUsage& usage);
std::string dry_run_text(const Usage& usage);

}  // namespace vidask::cli
