#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/thread_pool.h"
#include "models/chat_model.h"
#include "models/encoders.h"
#include "models/transcriber.h"
#include "vidask/observer.h"
#include "vidask/types.h"

namespace vidask::models {

struct Runtime {
  ThreadPool& pool;  // Must outlive the models.
  Precision precision = Precision::fast;
  Observer observer;  // Follows downloading and packing, and is not used once the model is loaded.
  // Called from any thread during a loaded model's long work, which it stops by throwing.
  std::function<void()> check_cancelled = [] {};
};

// `name` is a preset, hf:OWNER/REPO[@REVISION] or a folder. Missing files are downloaded.
std::unique_ptr<ChatModel> load_chat_model(const std::string& name, const Runtime& runtime);
std::unique_ptr<FrameEncoder> load_frame_encoder(const std::string& name, const Runtime& runtime);
std::unique_ptr<TextEncoder> load_text_encoder(const std::string& name, const Runtime& runtime);
std::unique_ptr<Transcriber> load_transcriber(const std::string& name, const Runtime& runtime);

// What the loaded model's identity() will be. For a preset, this reads no file and makes no request, so stored work
// can be found without its model.
std::string identity_of(const std::string& name, const Runtime& runtime);

}  // namespace vidask::models
