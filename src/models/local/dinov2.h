#pragma once

#include "models/local/local_model.h"

namespace vidask::models {

std::unique_ptr<FrameEncoder> load_dinov2(const LocalModel& model);

}  // namespace vidask::models
