#include "api/engine_state.h"
#include "api/json_parts.h"
#include "api/option_makers.h"
#include "timeline/complexity.h"
#include "timeline/frame_vectors.h"
#include "vidask/arrays.h"

namespace vidask {

OptionTable embedding_options(EmbeddingOptions& options) {
  return {api::text("frame-encoder", "The DINOv2 or CLIP model that embeds the frames", options.frame_encoder)};
}

Embeddings Engine::embeddings(const Path& video, const EmbeddingOptions& options, const Observer& observer) {
  const timeline::Context context = state_->context({.models = {.frame_encoder = options.frame_encoder}}, observer);
  const timeline::Video opened = open_video(context, video);
  // Measuring computes the vectors that are missing, and its curve has a point for each that there is.
  const timeline::Complexity measured = complexity_of(context, opened, {{1}});
  const timeline::FrameVectors stored(context, opened);

  Embeddings result{outcome_of(video, measured.flaws)};
  for (const timeline::Complexity::Second& second : measured.curve) {
    const models::Embedding vector = stored.at(second.time);
    result.dimensions = static_cast<int>(vector.size());
    result.times.push_back(second.time);
    result.vectors.insert(result.vectors.end(), vector.begin(), vector.end());
  }
  return result;
}

std::string to_json(const Embeddings& embeddings) { return document(json_of(embeddings.outcome)); }

}  // namespace vidask
