#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace vidask {

// How models named PROVIDER:NAME are reached. A 0 or `automatic` takes what the server tells, or else a default.
struct ServiceSettings {
  enum class Vision { automatic, on, off };
  enum class Size { automatic, small, large };
  enum class Reasoning { automatic, off, low, medium, high };

  std::string base_url;  // For the models whose names give no address.
  int concurrency = 8;
  double timeout = 600;  // Seconds for one attempt.
  int retries = 5;
  int context = 0;
  int max_images = 0;
  int image_size = 768;  // The longer side, in pixels.
  int image_tokens = 0;
  Vision vision = Vision::automatic;
  Size size = Size::automatic;
  Reasoning reasoning = Reasoning::automatic;
  bool check_usage = true;  // Whether too few prompt tokens in a reply mean that the prompt was cut.

  // These two hold for local models too.
  bool reply_cache = true;
  bool dry_run = false;  // No chat model is run. Results hold only their usage, which is an estimate.

  bool operator==(const ServiceSettings&) const = default;
};

// What one chat model was asked for.
struct ModelUsage {
  std::string model;
  std::int64_t requests = 0;  // A request that was retried counts once.
  std::int64_t cached = 0;    // Those answered from the reply cache, which cost no tokens.
  std::int64_t failed = 0;    // Those that were refused, overflowed or failed.
  std::int64_t unknown = 0;   // Those whose tokens the service did not report, and the totals lack.
  std::int64_t prompt_tokens = 0;
  std::int64_t reply_tokens = 0;         // Reasoning included.
  std::vector<std::string> adjustments;  // Such as "dropped temperature": how requests had to differ from the settings.
};

// In order of name.
using Usage = std::vector<ModelUsage>;

// Whether the name is of the form PROVIDER:NAME.
bool is_remote_model(const std::string& name);

// Adds `more` to the entry for its model.
void add_usage(Usage& total, const ModelUsage& more);

}  // namespace vidask
