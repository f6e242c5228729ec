#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "base/image.h"
#include "base/thread_pool.h"
#include "vidask/observer.h"
#include "vidask/options.h"
#include "vidask/results.h"

namespace vidask::api {

struct Still {
  double wanted = 0;
  double time = 0;
  std::shared_ptr<const Image> image;  // Shared with the still before it when they are the same frame.
};

// The frames that `at`, `count` or `fps` asks for.
struct StillRequest {
  std::filesystem::path video;
  FrameOptions which;
  std::optional<ImageFit> fit;
  const char* task = "";  // As progress names it.
};

// Gives them to `take` in order of time, with how many there will be, about. Throws if there is none.
Outcome read_stills(const StillRequest& request, ThreadPool& pool, const Observer& observer,
                    const std::function<void(const Still&, double expected)>& take);

}  // namespace vidask::api
