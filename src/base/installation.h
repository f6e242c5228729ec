#pragma once

#include <filesystem>

namespace vidask {

// lib/vidask of the installation or build folder that this code was loaded from, wherever that has been moved to.
const std::filesystem::path& support_folder();

}  // namespace vidask
