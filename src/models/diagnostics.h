#pragma once

#include <string>
#include <vector>

namespace vidask::models {

struct KernelReport {
  std::string cpu;
  std::vector<std::string> cpu_features;
  std::string vector_target;
  std::string integer_product;
  std::string float_product;
};

KernelReport describe_kernels();

}  // namespace vidask::models
