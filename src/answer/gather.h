#pragma once

#include <vector>

#include "answer/desk.h"
#include "timeline/index.h"
#include "vidask/answer.h"
#include "vidask/covered.h"

namespace vidask::answer {

// What a way of answering draws on.
struct Needs {
  bool captions = false;
  bool bare_frames = false;  // Frames that are chosen without captions.
  bool speech = false;
  bool screen_text = false;
  bool file = false;  // The video must exist. True whenever one of the above is.
};

Needs needs_of(const AnswerOptions& options);
// With the tracks that are not needed turned off.
timeline::Context for_needs(timeline::Context context, const Needs& needs);

// The context's LLM, which is loaded now, and its text encoder.
Models models_of(const timeline::Context& context);

struct Gathered {
  Material material;
  timeline::Flaws flaws;
  timeline::Unseen unseen;
  Covered covered;
};

// Computes what the options need and the store lacks, and no more. The material's images use the context's store and
// models. While a model is running, call this only for a video whose captions are stored, if it needs any.
// `speech`, if given, stands in for the video's own.
Gathered gather(const timeline::Context& context, const fs::path& file, const AnswerOptions& options,
                const std::optional<std::vector<Segment>>& speech = {});
Gathered gather(const timeline::Context& context, timeline::Timeline line, const AnswerOptions& options);

using Embedder = std::function<std::vector<models::Embedding>(std::span<const std::string>)>;

// For captions and speech that were made elsewhere, with no video. A stride in the context's settings thins the
// captions. `embed`, if given, stands in for the context's text encoder.
Material material_from(const timeline::Context& context, const AnswerOptions& options, double duration,
                       const std::vector<Segment>& captions, const std::vector<Segment>& speech = {},
                       const Embedder& embed = {});

}  // namespace vidask::answer
