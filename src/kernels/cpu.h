#pragma once

#include <string>
#include <vector>

namespace vidask::kernels {

// Which instructions the kernels use. ONEDNN_MAX_CPU_ISA caps both libraries, so one machine can test each path.
struct Instructions {
  std::string vector_target;  // Highway's name for it, such as "AVX2".
  // Without VNNI, x86 adds two products of bytes in 16 bits, and clamps the sum with no error.
  bool byte_products_saturate = false;
  // Weights packed under one version of the library, or one of its instruction sets, are of no use under another.
  std::string library;
  std::string library_target;
};

// The first call makes the choice; everything that leads to a kernel calls this first.
const Instructions& instructions();

std::string cpu_name();
// Those that matter to the kernels, whatever the cap.
std::vector<std::string> cpu_features();

}  // namespace vidask::kernels
