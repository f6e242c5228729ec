#pragma once

#include <span>
#include <vector>

#include "answer/answerer.h"
#include "eval/runs/benchmark.h"
#include "eval/runs/selection.h"

namespace vidask::eval {

struct ChosenExample {
  const Item* item = nullptr;
  Source source;
};

// The few-shot examples that the options ask for: the first usable ones of their file or, with no file, of
// `candidates`. Throws ErrorCode::usage if too few have an answer and a video or captions.
std::vector<ChosenExample> choose_examples(Benchmark& benchmark, Items candidates, const RunOptions& options);

// Computes their material, and shows them before each of the answerer's questions.
void show_examples(Benchmark& benchmark, std::span<const ChosenExample> chosen, answer::Answerer& answerer,
                   const timeline::Context& context);

// Both steps, for a question that is no part of a benchmark. The examples' videos are looked for beside their file.
void show_examples(answer::Answerer& answerer, const CaptionSource& captions, const timeline::Context& context);

}  // namespace vidask::eval
