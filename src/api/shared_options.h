#pragma once

#include <vector>

#include "vidask/options.h"

// Options that several structs have members for.
namespace vidask::api {

Option thread_option(int& threads);
OptionTable frame_choice_options(std::vector<double>& at, int& count, double& fps);

}  // namespace vidask::api
