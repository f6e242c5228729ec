#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "base/thread_pool.h"
#include "media/frame_converter.h"

namespace vidask::timeline {

// Scales several frames at once, so that this is not the one step that uses a single core.
class ParallelConverter {
 public:
  ParallelConverter(const ImageFit& fit, ThreadPool& pool) : fit_(fit), pool_(pool) {}

  std::vector<Image> convert(std::span<const media::Frame> frames) {
    const std::size_t lanes = std::min<std::size_t>(frames.size(), pool_.available());
    while (converters_.size() < lanes) converters_.emplace_back(fit_);
    std::vector<Image> images(frames.size());
    pool_.for_each(lanes, [&](std::size_t lane) {
      for (std::size_t i = lane; i < frames.size(); i += lanes) images[i] = converters_[lane].convert(frames[i]);
    });
    return images;
  }

 private:
  ImageFit fit_;
  ThreadPool& pool_;
  std::vector<media::FrameConverter> converters_;
};

}  // namespace vidask::timeline
