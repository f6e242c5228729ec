#include "eval/scoring/grounding.h"

#include <algorithm>

namespace vidask::eval {
namespace {

void add(Grounding& sums, Overlap overlap, bool is_right) {
  const auto reaches = [](double value, double threshold) { return value >= threshold ? 1 : 0; };
  ++sums.count;
  sums.miop += overlap.iop;
  sums.iop_03 += reaches(overlap.iop, 0.3);
  sums.iop_05 += reaches(overlap.iop, 0.5);
  sums.miou += overlap.iou;
  sums.iou_03 += reaches(overlap.iou, 0.3);
  sums.iou_05 += reaches(overlap.iou, 0.5);
  sums.acc_gqa += is_right ? reaches(overlap.iop, 0.5) : 0;
}

Grounding means_of(Grounding sums) {
  for (double* sum : {&sums.miop, &sums.iop_03, &sums.iop_05, &sums.miou, &sums.iou_03, &sums.iou_05, &sums.acc_gqa}) {
    *sum = *sum * 100 / sums.count;
  }
  return sums;
}

}  // namespace

Overlap overlap_of(TimeSpan predicted, std::span<const TimeSpan> truths) {
  Overlap best;
  for (const TimeSpan truth : truths) {
    if (predicted.length() == 0) {
      if (truth.start <= predicted.start && predicted.start <= truth.end) best.iop = 1;
    } else if (predicted.length() > 0) {
      const double shared = std::min(predicted.end, truth.end) - std::max(predicted.start, truth.start);
      const double joined = std::max(predicted.end, truth.end) - std::min(predicted.start, truth.start);
      best.iop = std::max(best.iop, shared / predicted.length());
      best.iou = std::max(best.iou, shared / joined);
    }
  }
  return best;
}

void add_grounding(std::span<const Item> items, std::span<const Prediction> predictions, Scores& scores) {
  Grounding official, all, whole_video;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Item& item = items[i];
    if (item.spans.empty()) continue;
    const std::optional<TimeSpan>& span = predictions[i].span;
    const Overlap overlap = span ? overlap_of(*span, item.spans) : Overlap{};
    const bool is_right = is_correct(item, predictions[i]);
    add(all, overlap, is_right);
    if (span) add(official, overlap, is_right);
    if (item.duration) add(whole_video, overlap_of({0, *item.duration}, item.spans), is_right);
  }
  if (official.count == 0) return;
  scores.grounding = means_of(official);
  scores.grounding_all = means_of(all);
  if (whole_video.count > 0) scores.whole_video = means_of(whole_video);
}

}  // namespace vidask::eval
