#include "base/error.h"

namespace vidask {

void throw_error(ErrorCode code, std::string_view format, std::format_args args) {
  throw Error(code, std::vformat(format, args));
}

}  // namespace vidask
