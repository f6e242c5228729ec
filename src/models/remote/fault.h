#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "net/http.h"
#include "vidask/error.h"

namespace vidask::models::remote {

// Why an attempt gave no reply. Its message may hold secrets until it is scrubbed.
struct Fault : Error {
  enum class Kind {
    // Worth another try.
    passing,
    timed_out,
    rate_limit,
    unreachable,
    // Of this request.
    rejected,
    refused,
    overflow,
    // Of every request.
    key,
    quota,
    unknown_model,
    redirect,
  };

  Fault(Kind its_kind, const std::string& message) : Error(ErrorCode::network, message), kind(its_kind) {}

  Kind kind;
  // The field that the service blames. Shared, so that copying the exception cannot throw.
  std::shared_ptr<const std::string> parameter = std::make_shared<const std::string>();
  std::optional<std::chrono::milliseconds> wait;
};

// For a reply that is no success. One reader serves all providers, since gateways pass on each other's errors.
Fault fault_of(const net::HttpReply& reply);

// For an error that came with status 200, as one within a stream does.
Fault fault_within(const std::string& body);

}  // namespace vidask::models::remote
