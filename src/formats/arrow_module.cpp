#include "formats/arrow_module.h"

#include <dlfcn.h>

#include "base/error.h"
#include "base/installation.h"

namespace vidask {

const ArrowModule& arrow_module() {
  static const auto* const module = [] {
    void* library = dlopen((support_folder() / "libvidask_arrow.so").c_str(), RTLD_LAZY | RTLD_LOCAL);
    const void* symbol = library != nullptr ? dlsym(library, "vidask_arrow_module") : nullptr;
    if (symbol == nullptr) fail(ErrorCode::io, "cannot load the reader of CSV and Parquet: {}", dlerror());
    return static_cast<const ArrowModule*>(symbol);
  }();
  return *module;
}

}  // namespace vidask
