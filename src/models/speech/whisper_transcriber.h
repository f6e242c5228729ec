#pragma once

#include <memory>

#include "models/local/local_model.h"

namespace vidask::models {

std::unique_ptr<Transcriber> load_whisper(const LocalModel& model);

}  // namespace vidask::models
