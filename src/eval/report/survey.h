#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "timeline/complexity.h"
#include "vidask/report.h"

namespace vidask::eval {

struct SurveyedVideo {
  std::string name;  // Within its dataset.
  double duration = 0;
  timeline::Complexity complexity;
};

struct SurveyedDataset {
  std::string name;
  std::vector<SurveyedVideo> videos;
  int unread = 0;
};

// A row of VideoAds' Table 1. The measures are means over the videos.
struct DatasetRow {
  std::string name;
  std::size_t videos = 0;
  std::optional<double> seconds;
  std::optional<double> complexity_duration;
  std::optional<double> complexity;
  std::size_t clips = 0;
  std::size_t questions = 0;  // 0 for videos alone.
  std::string annotation;
};

// The table and its plot. At the paper's window, the paper's rows follow.
void add_datasets(Report::Section& section, std::span<const DatasetRow> rows, int window,
                  std::vector<std::string> notes);

// A row of VideoAds' Table 2: the count of questions, their words, their options' words, tokens, and seconds.
void put_type_figures(ReportTable& table, const std::string& type, std::array<ReportTable::Cell, 5> figures);
void add_quoted_types(ReportTable& table);

// `wanted`, and then those of VideoAds' Table 5.
std::vector<int> survey_windows(std::vector<int> wanted);

// Every video was measured with `windows`. `table` is as in SurveyOptions.
Report survey_report(std::span<const SurveyedDataset> datasets, std::span<const int> windows,
                     const std::string& encoder, const std::string& table);

}  // namespace vidask::eval
