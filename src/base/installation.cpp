#include "base/installation.h"

#include <dlfcn.h>
#include <link.h>

namespace vidask {

const std::filesystem::path& support_folder() {
  static const std::filesystem::path folder = [] {
    static const char here = 0;
    Dl_info unused;
    void* entry = nullptr;
    dladdr1(&here, &unused, &entry, RTLD_DL_LINKMAP);
    // This is the library in lib, or else a program in bin that has the layers linked in, whose name is empty.
    const char* name = static_cast<const link_map*>(entry)->l_name;
    const auto file = std::filesystem::weakly_canonical(*name != '\0' ? name : "/proc/self/exe");
    return file.parent_path().parent_path() / "lib" / "vidask";
  }();
  return folder;
}

}  // namespace vidask
