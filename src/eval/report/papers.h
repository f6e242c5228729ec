#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

// Figures that others published, as they printed them.
namespace vidask::eval {

struct QuotedRun {
  std::string_view source;
  std::string_view name;
  std::string_view accuracy;  // Over all questions.
  std::string_view mean_of_types;
  std::array<std::string_view, 3> by_type;
  std::array<std::string_view, 4> grounding;  // Acc@GQA, mIoP, IoP@0.5 and mIoU.
};

struct QuotedBenchmark {
  std::string_view format;
  std::string_view split;
  int questions = 0;
  std::array<std::string_view, 3> types;
  std::vector<QuotedRun> runs;
};

// Null if no figures are known for this dataset format.
const QuotedBenchmark* quoted_benchmark(std::string_view format);

// VideoAds' Table 1, whose window is 10.
struct QuotedDataset {
  std::string_view name, videos, clips, seconds, questions, annotation, complexity_duration, complexity;
};
std::span<const QuotedDataset> quoted_datasets();

// VideoAds' Table 2.
struct QuotedType {
  std::string_view name;
  std::array<std::string_view, 5> figures;  // Questions, their words, their options' words, tokens, and seconds.
};
inline constexpr auto quoted_types = std::to_array<QuotedType>({
    {"Finding", {"425", "9.58", "33.64", "53.63", "83.28"}},
    {"Summary", {"312", "8.85", "40.38", "59.95", "78.45"}},
    {"Reasoning", {"363", "9.32", "50.09", "71.80", "78.01"}},
    {"Total", {"1100", "9.29", "40.98", "61.42", "79.60"}},
});

// VideoAds' Table 5.
inline constexpr std::array quoted_windows = {5, 10, 15, 20, 25, 30};
struct QuotedWindows {
  std::string_view name;
  std::array<std::string_view, quoted_windows.size()> complexity;
};
std::span<const QuotedWindows> quoted_by_window();

}  // namespace vidask::eval
