#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "timeline/context.h"
#include "vidask/answer.h"

namespace vidask::library {

// A video that may hold an answer, and where.
struct Lead {
  fs::path path;
  std::vector<TimeSpan> spans;
};

// The few of `videos` that match the question about as well as any does, best first. A file's name counts too.
std::vector<Lead> find_leads(const timeline::Context& context, const std::map<std::int64_t, fs::path>& videos,
                             const Question& question);

}  // namespace vidask::library
