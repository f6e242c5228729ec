#include "models/model_loader.h"

#include "base/error.h"
#include "models/local/bert.h"
#include "models/local/clip.h"
#include "models/local/dinov2.h"
#include "models/local/local_chat.h"
#include "models/speech/whisper_transcriber.h"

namespace vidask::models {
namespace {

LocalModel open_as(const std::string& name, const Runtime& runtime, std::string_view role, std::string_view supported,
                   std::initializer_list<std::string_view> types) {
  LocalModel model(open_checkpoint(name, runtime.observer), runtime);
  const std::string type = model.config.text("model_type", "unknown");
  if (std::ranges::find(types, type) == types.end()) {
    fail(ErrorCode::unsupported, "{} is a model of type \"{}\". As {}, vidask supports {}", name, type, role,
         supported);
  }
  return model;
}

}  // namespace

std::unique_ptr<ChatModel> load_chat_model(const std::string& name, const Runtime& runtime) {
  return std::make_unique<LocalChat>(open_as(
      name, runtime, "a captioner or LLM", "SmolVLM and SmolVLM2, and for text alone Llama 3, SmolLM2, Qwen2 and Qwen3",
      {"smolvlm", "idefics3", "llama", "qwen2", "qwen3"}));
}

std::unique_ptr<FrameEncoder> load_frame_encoder(const std::string& name, const Runtime& runtime) {
  const LocalModel model = open_as(name, runtime, "a frame encoder", "DINOv2 (small, base and large) and CLIP",
                                   {"dinov2", "clip", "clip_vision_model"});
  return model.config.text("model_type", "") == "dinov2" ? load_dinov2(model) : load_clip(model);
}

std::unique_ptr<TextEncoder> load_text_encoder(const std::string& name, const Runtime& runtime) {
  return load_bert(open_as(name, runtime, "a text encoder", "BERT sentence encoders, such as MiniLM", {"bert"}));
}

std::unique_ptr<Transcriber> load_transcriber(const std::string& name, const Runtime& runtime) {
  return load_whisper(open_as(name, runtime, "a transcriber", "Whisper", {"whisper"}));
}

std::string identity_of(const std::string& name, const Runtime& runtime) {
  return local_identity(open_checkpoint(name, runtime.observer), runtime.precision);
}

}  // namespace vidask::models
