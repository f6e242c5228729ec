#pragma once

#include <format>
#include <utility>

#include "vidask/error.h"

namespace vidask {

// Out of line, so that each file that can fail does not compile the formatting machinery again.
[[noreturn]] void throw_error(ErrorCode code, std::string_view format, std::format_args args);

template <class... Args>
[[noreturn]] void fail(ErrorCode code, std::format_string<const Args&...> format, const Args&... args) {
  throw_error(code, format.get(), std::make_format_args(args...));
}

}  // namespace vidask
