#pragma once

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

// `wanted`, and then those of VideoAds' Table 5.
std::vector<int> survey_windows(std::vector<int> wanted);

// Every video was measured with `windows`. `table` is as in SurveyOptions.
Report survey_report(std::span<const SurveyedDataset> datasets, std::span<const int> windows,
                     const std::string& encoder, const std::string& table);

}  // namespace vidask::eval
