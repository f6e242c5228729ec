#pragma once

#include "models/local/local_model.h"

namespace vidask::models {

std::unique_ptr<TextEncoder> load_bert(const LocalModel& model);

}  // namespace vidask::models
