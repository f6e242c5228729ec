#pragma once

#include "models/local/local_model.h"

namespace vidask::models {

std::unique_ptr<FrameEncoder> load_clip(const LocalModel& model);

}  // namespace vidask::models
