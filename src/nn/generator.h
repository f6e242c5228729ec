#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "nn/prompt.h"
#include "nn/transformer.h"

namespace vidask::nn {

struct Decoder {
  kernels::ConstMatrix token_embeddings;
  kernels::ConstMatrix position_embeddings;  // Empty with rotary positions.
  Transformer transformer;
  kernels::Linear head;
};

struct Generation {
  // Not empty. The caller keeps it, and the tokens that it chooses, within the model's context and vocabulary.
  Prompt prompt;
  std::shared_ptr<const Source> source;  // For a decoder with cross-attention.
  // Picks the next token from logits that it may change, or ends the generation. It runs on any thread, at the same
  // time as those of other generations.
  std::function<std::optional<int>(std::span<float> logits)> choose;
  // Runs on the caller's thread. With weigh_prompt, it gets the attention that choosing paid each prompt position.
  std::function<void(std::span<const float> attention)> on_end;
  bool weigh_prompt = false;
  int most_tokens = 0;  // That it may choose. Only for planning memory.
};

// Runs many generations at once, so that each step reads the weights once for all of them. A new prompt joins the
// batch as soon as there is room, and starts from whatever it has in common with a running one or the latest one.
class Generator {
 public:
  Generator(const Decoder& decoder, ThreadPool& pool, int batch_size)
      : decoder_(decoder), pool_(pool), batch_size_(batch_size) {}

  // When `next` gives nothing, it is asked again after the next generation ends. The run ends when it gives nothing
  // and none is left, or when a callback throws.
  void run(const std::function<std::optional<Generation>()>& next, const std::function<void()>& before_step = {});

 private:
  struct Running;
  std::vector<Running*> schedule(std::span<const std::unique_ptr<Running>> batch) const;
  bool start(Running& running, std::span<const std::unique_ptr<Running>> batch) const;
  bool has_room(std::span<const std::unique_ptr<Running>> batch) const;
  void embed(const Running& running, kernels::Matrix rows) const;
  void step(const std::vector<Running*>& scheduled);

  const Decoder& decoder_;
  ThreadPool& pool_;
  int batch_size_;
  Prompt last_prompt_;
  kernels::KeyValues last_memory_;
  kernels::Buffer rows_;
  kernels::Buffer logits_;
};

}  // namespace vidask::nn
