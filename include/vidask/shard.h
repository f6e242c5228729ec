#pragma once

#include "vidask/options.h"

namespace vidask {

// One of `count` shares of some videos. Every machine deals them alike, and without reading them.
struct Shard {
  int number = 1;  // From 1 to `count`.
  int count = 1;

  bool operator==(const Shard&) const = default;
};

OptionTable shard_options(Shard& shard);

}  // namespace vidask
