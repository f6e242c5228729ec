#pragma once

#include <filesystem>

namespace vidask {

// The CPUs that this process may run on, or fewer when a control group gives it less time than that.
// `root` stands for "/" when /proc and /sys are read.
int usable_cpus(const std::filesystem::path& root = "/");

}  // namespace vidask
