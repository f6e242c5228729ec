#include "models/diagnostics.h"

#include "kernels/cpu.h"
#include "kernels/panel_product.h"

namespace vidask::models {

KernelReport describe_kernels() {
  constexpr int typical_depth = 768;
  return {kernels::cpu_name(), kernels::cpu_features(), kernels::instructions().vector_target,
          kernels::PanelProduct{Precision::fast, typical_depth}.kernel_name(),
          kernels::PanelProduct{Precision::full, typical_depth}.kernel_name()};
}

}  // namespace vidask::models
