#pragma once

#include <memory>

#include "models/chat_model.h"
#include "models/remote/address.h"
#include "vidask/observer.h"
#include "vidask/services.h"

namespace vidask::models::remote {

// `observer` must outlive the model, which uses it on the calling thread only, for warnings and cancellation.
std::unique_ptr<ChatModel> open_remote_model(const RemoteName& name, const ServiceSettings& settings,
                                             const Observer& observer);

}  // namespace vidask::models::remote
