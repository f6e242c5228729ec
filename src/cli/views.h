#pragma once

#include <string>
#include <vector>

#include "vidask/results.h"

namespace vidask::cli {

// Results as people read them.
std::string to_text(const AskResult& result);
std::string to_text(const std::vector<IndexedVideo>& videos);
std::string to_text(const TrackResult& track);
std::string to_text(const FramesResult& result);
std::string to_text(const std::vector<VideoComplexity>& videos);
std::string to_text(const std::vector<StoredVideo>& videos);
std::string to_text(const std::vector<Outcome>& removed);
std::string to_text(const std::vector<ModelInfo>& models);
std::string to_text(const RemovedModel& model);
std::string to_text(const Diagnosis& diagnosis);

// Such as "the budget left 12 moments unseen, among them 3 whole shots: 0:04.0-0:09.5, ...".
std::string to_text(const Skipped& unseen);

}  // namespace vidask::cli
