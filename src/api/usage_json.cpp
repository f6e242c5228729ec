#include "api/usage_json.h"

namespace vidask {
namespace {

Json counts_of(const ModelUsage& usage) {
  const auto tokens = [&](std::int64_t count) { return count == 0 && usage.unknown > 0 ? Json() : Json(count); };
  return {{"requests", usage.requests},
          {"cached", usage.cached},
          {"failed", usage.failed},
          {"unknown", usage.unknown},
          {"prompt_tokens", tokens(usage.prompt_tokens)},
          {"reply_tokens", tokens(usage.reply_tokens)}};
}

}  // namespace

Json json_of(const Usage& usage) {
  Usage total = {{}};
  Json models = Json::array();
  for (ModelUsage entry : usage) {
    models.push_back(counts_of(entry));
    models.back().update({{"model", entry.model}, {"adjustments", entry.adjustments}});
    entry.model.clear();
    add_usage(total, entry);
  }
  Json json = counts_of(total.front());
  json["models"] = std::move(models);
  return json;
}

}  // namespace vidask
