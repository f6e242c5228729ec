#include "api/scores_json.h"

#include "api/json_parts.h"

namespace vidask {
namespace {

Json interval_of(const Estimate& estimate) { return {estimate.low, estimate.high}; }

Json json_of_types(const std::vector<TypeScore>& types) {
  Json json = Json::object();
  for (const TypeScore& type : types) {
    json[type.type] = {{"count", type.count},
                       {"correct", type.correct},
                       {"accuracy", type.accuracy.value},
                       {"interval", interval_of(type.accuracy)}};
  }
  return json;
}

Json json_of_grounding(const std::optional<Grounding>& grounding) {
  if (!grounding) return nullptr;
  return {{"count", grounding->count},   {"miop", grounding->miop},      {"iop_03", grounding->iop_03},
          {"iop_05", grounding->iop_05}, {"miou", grounding->miou},      {"iou_03", grounding->iou_03},
          {"iou_05", grounding->iou_05}, {"acc_gqa", grounding->acc_gqa}};
}

Json json_of_position(const PositionCount& position) {
  return {{"chosen", position.chosen}, {"answers", position.answers}, {"correct", position.correct}};
}

}  // namespace

Json json_of(const Scores& scores) {
  const bool is_scored = scores.count > 0;
  const std::optional<Estimate>& mean = scores.mean_of_types;
  return {{"dataset", scores.dataset},
          {"count", scores.count},
          {"videos", scores.videos},
          {"correct", scores.correct},
          {"unparsed", scores.unparsed},
          {"refused", scores.refused},
          {"failed", scores.failed},
          {"missing", scores.missing},
          {"unlabelled", scores.unlabelled},
          {"judged", scores.judged},
          {"accuracy", is_scored ? Json(scores.accuracy.value) : Json()},
          {"interval", is_scored ? interval_of(scores.accuracy) : Json()},
          {"mean_of_types", mean ? Json(mean->value) : Json()},
          {"mean_of_types_interval", mean ? interval_of(*mean) : Json()},
          {"headline", scores.headline_is_mean_of_types && mean ? "mean_of_types" : "accuracy"},
          {"accuracy_of_answered", or_null(scores.accuracy_of_answered)},
          {"chance", or_null(scores.chance)},
          {"by_type", json_of_types(scores.by_type)},
          {"groups", json_of_types(scores.groups)},
          {"positions", array_of(scores.positions, json_of_position)},
          {"grounding", json_of_grounding(scores.grounding)},
          {"grounding_all", json_of_grounding(scores.grounding_all)},
          {"whole_video", json_of_grounding(scores.whole_video)}};
}

Json json_of(const BadRow& row) { return {{"file", row.file}, {"place", row.place}, {"cause", row.cause}}; }

std::string to_json(const ScoreResult& result) {
  Json json = json_of(result.scores);
  json["bad_rows"] = array_of(result.bad_rows, json_of);
  json["unknown_predictions"] = result.unknown_predictions;
  return document(json);
}

}  // namespace vidask
