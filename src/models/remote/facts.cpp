#include "models/remote/facts.h"

#include "base/files.h"
#include "formats/hash.h"
#include "models/remote/wire.h"

namespace vidask::models::remote {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Facts, context_tokens, max_reply_tokens, max_images, image_tokens, sees, takes_video,
                                   is_small, server, served)

namespace {

fs::path path_of(const std::string& key) { return cache_folder() / "services" / fingerprint(key); }

std::string kept_text(const std::string& key) { return size_or_zero(path_of(key)) > 0 ? read_file(path_of(key)) : ""; }

}  // namespace

std::optional<Facts> recall_facts(const std::string& key) try {
  return parse_or_null(kept_text(key)).get<Facts>();
} catch (const Json::exception&) {
  return std::nullopt;
}

void keep_facts(const std::string& key, const Facts& facts) {
  const std::string text = to_json_text(facts);
  if (text != kept_text(key)) replace_file(path_of(key), text);
}

}  // namespace vidask::models::remote
