#include "nn/generator.h"

#include <algorithm>
#include <numeric>

namespace vidask::nn {
namespace {

// Prompts join the batch until its keys and values could grow past both of these.
constexpr std::size_t most_memory_bytes = std::size_t{1} << 30;
constexpr std::size_t most_positions = 8192;
// This bounds one step's activations.
constexpr int most_prompt_rows_in_step = 1536;

}  // namespace

struct Generator::Running {
  Generation generation;
  std::optional<kernels::KeyValues> memory;  // Nothing until it has started.
  int position = 0;                          // How much the memory holds.
  int rows = 0;                              // In the step at hand.
  int overlap = 0;                           // With the prompt before it in the batch.
  std::optional<int> token;                  // The latest choice.
  bool ended = false;
  std::vector<float> received;   // In the step at hand, for each key head.
  std::vector<float> attention;  // So far, over the prompt.

  const Prompt& prompt() const { return generation.prompt; }
  bool chooses_in_this_step() const { return position + rows >= prompt().size(); }
  // The last token is always computed, since its logits are needed.
  int shared_with(const Prompt& other) const {
    return generation.source ? 0 : std::min(common_prefix(prompt(), other), prompt().size() - 1);
  }
};

bool Generator::has_room(std::span<const std::unique_ptr<Running>> batch) const {
  std::size_t positions = 0;
  for (const std::unique_ptr<Running>& running : batch) {
    positions += running->prompt().size() + running->generation.most_tokens -
                 running->overlap / kernels::page_size * kernels::page_size;
  }
  return std::ssize(batch) < batch_size_ &&
         positions < std::max(most_positions, most_memory_bytes / decoder_.transformer.bytes_per_position());
}

// Returns false if it is better to wait for a prompt that is still being read, and will have more to share.
bool Generator::start(Running& running, std::span<const std::unique_ptr<Running>> batch) const {
  const kernels::KeyValues* donor = &last_memory_;
  int shared = running.shared_with(last_prompt_);
  int shared_later = 0;
  for (const std::unique_ptr<Running>& other : batch) {
    if (!other->memory || other->generation.source) continue;
    const int common = running.shared_with(other->prompt());
    shared_later = std::max(shared_later, common);
    if (std::min(common, other->position) <= shared) continue;
    shared = std::min(common, other->position);
    donor = &*other->memory;
  }
  if (shared_later > shared + 8) return false;
  running.memory = shared > 0 ? donor->prefix(shared) : decoder_.transformer.new_memory();
  running.position = shared;
  return true;
}

std::vector<Generator::Running*> Generator::schedule(std::span<const std::unique_ptr<Running>> batch) const {
  std::vector<Running*> scheduled;
  int room = most_prompt_rows_in_step;
  for (const std::unique_ptr<Running>& running : batch) {
    if (running->token) {
      running->rows = 1;
    } else if (room > 0 && (running->memory || start(*running, batch))) {
      running->rows = std::min(room, running->prompt().size() - running->position);
      room -= running->rows;
    } else {
      room = 0;
      continue;
    }
    scheduled.push_back(running.get());
  }
  return scheduled;
}

void Generator::embed(const Running& running, kernels::Matrix rows) const {
  for (int row = 0; row < rows.rows; ++row) {
    const int position = running.position + row;
    if (const Prompt::Insert* insert = running.prompt().insert_at(position)) {
      unpack_row(*insert->rows, position - insert->position, decoder_.head.shape.precision, rows[row]);
    } else {
      const int token = running.token ? *running.token : running.prompt().tokens[position];
      std::ranges::copy(decoder_.token_embeddings[token], rows.row(row));
    }
    if (decoder_.position_embeddings.rows > 0) kernels::add(decoder_.position_embeddings[position], rows.row(row));
  }
}

void Generator::step(const std::vector<Running*>& scheduled) {
  const TransformerShape& shape = decoder_.transformer.shape();
  std::vector<Sequence> sequences;
  std::vector<int> first_rows{0};
  std::vector<Running*> choosing;
  for (Running* running : scheduled) {
    const bool chooses = running->chooses_in_this_step();
    Sequence& sequence = sequences.emplace_back(&*running->memory, running->position, running->rows, running->rows - 1,
                                                chooses ? 1 : 0, running->generation.source.get());
    if (chooses) choosing.push_back(running);
    if (chooses && running->generation.weigh_prompt) {
      const int length = running->position + running->rows;
      running->received.assign(static_cast<std::size_t>(shape.key_heads) * length, 0);
      sequence.received = {running->received.data(), shape.key_heads, length};
    }
    first_rows.push_back(first_rows.back() + running->rows);
  }
  const kernels::Matrix rows = rows_.matrix(first_rows.back(), shape.width);
  pool_.for_each(scheduled.size(), [&](int i) { embed(*scheduled[i], rows.slice(first_rows[i], scheduled[i]->rows)); });

  const kernels::Matrix output = decoder_.transformer.run(pool_, rows, sequences);
  const kernels::Matrix logits = logits_.matrix(output.rows, decoder_.head.shape.outputs);
  kernels::linear(pool_, output, decoder_.head, logits);

  for (Running* running : scheduled) running->position += running->rows;
  const auto just_read = std::find_if(choosing.rbegin(), choosing.rend(), [](const Running* running) {
    return !running->token && !running->generation.source;
  });
  if (just_read != choosing.rend()) {
    last_prompt_ = (*just_read)->prompt();
    last_memory_ = *(*just_read)->memory;
  }
  pool_.for_each(choosing.size(), [&](int i) {
    Running& running = *choosing[i];
    if (running.generation.weigh_prompt) {
      running.attention.resize(running.prompt().size());
      const kernels::ConstMatrix received{running.received.data(), shape.key_heads, running.prompt().size(),
                                          running.position};
      for (int head = 0; head < received.rows; ++head) kernels::add(received[head], running.attention.data());
    }
    running.token = running.generation.choose(logits[i]);
    running.ended = !running.token;
  });
}

void Generator::run(const std::function<std::optional<Generation>()>& next, const std::function<void()>& before_step) {
  std::vector<std::unique_ptr<Running>> batch;
  for (bool may_have_more = true;;) {
    while (may_have_more && has_room(batch)) {
      std::optional<Generation> generation = next();
      may_have_more = generation.has_value();
      if (!generation) break;
      auto running = std::make_unique<Running>(std::move(*generation));
      if (!batch.empty()) running->overlap = running->shared_with(batch.back()->prompt());
      batch.push_back(std::move(running));
    }
    if (batch.empty()) return;
    if (before_step) before_step();
    step(schedule(batch));
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (!batch[i]->ended) continue;
      if (i + 1 < batch.size()) batch[i + 1]->overlap = std::min(batch[i + 1]->overlap, batch[i]->overlap);
      batch[i]->generation.on_end(batch[i]->attention);
      may_have_more = true;
    }
    std::erase_if(batch, [](const std::unique_ptr<Running>& running) { return running->ended; });
  }
}

}  // namespace vidask::nn
