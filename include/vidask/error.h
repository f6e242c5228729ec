#pragma once

#include <stdexcept>
#include <string>

namespace vidask {

enum class ErrorCode {
  usage,        // The caller asked for something that makes no sense.
  not_found,    // A file, model or stored video does not exist.
  bad_input,    // A file or reply is damaged or is not what it should be.
  unsupported,  // Well formed, but of a kind that vidask does not handle.
  limit,        // Past a stated limit of size or length.
  io,           // The disk refused.
  network,      // A server could not be reached, or refused.
  cancelled,
  internal,
};

// The one exception type that vidask throws. Its message is written for the user and names the file or model.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace vidask
