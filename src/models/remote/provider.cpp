#include "models/remote/provider.h"

#include <array>
#include <cmath>

#include "base/listing.h"
#include "base/text.h"
#include "formats/base64.h"

namespace vidask::models::remote {

void Draft::refuse(std::string why) {
  finish = Reply::Finish::refused;
  problem = std::move(why);
}

void Draft::weigh(const Json& tokens) {
  for (const Json& token : array_at(tokens, "")) {
    const Json& value = at(token, "logprob");
    if (!value.is_number()) continue;
    log_probability += value.get<double>();
    ++weighed_tokens;
  }
}

std::vector<PromptPart> joined_parts(const Message& message) {
  std::vector<PromptPart> parts;
  for (const PromptPart& part : message.parts) {
    const auto* text = std::get_if<std::string>(&part);
    auto* before = parts.empty() ? nullptr : std::get_if<std::string>(&parts.back());
    if (text != nullptr && before != nullptr) {
      *before += *text;
    } else if (text == nullptr || !trimmed(*text).empty()) {
      parts.push_back(part);
    }
  }
  return parts;
}

Json list_parts(const Message& message, Json text_part, Json (&picture_part)(const std::string&)) {
  Json list = Json::array();
  for (const PromptPart& part : joined_parts(message)) {
    const auto* text = std::get_if<std::string>(&part);
    if (text != nullptr) text_part["text"] = *text;
    list.push_back(text != nullptr ? text_part : picture_part(base64(*std::get<EncodedImage>(part))));
  }
  return list;
}

std::string system_text(const ChatRequest& request) {
  std::string all;
  for (const Message& message : request.messages) {
    if (message.role != Message::Role::system) continue;
    for (const PromptPart& part : joined_parts(message)) {
      if (const auto* text = std::get_if<std::string>(&part)) extend(all, "\n\n", *text);
    }
  }
  return all;
}

const char* role_name(Message::Role role) {
  return std::array{"system", "user", "assistant"}.at(static_cast<std::size_t>(role));
}

const char* effort_name(ServiceSettings::Reasoning reasoning) {
  return std::array<const char*, 5>{nullptr, nullptr, "low", "medium", "high"}.at(static_cast<std::size_t>(reasoning));
}

void add_field(Call& call, const std::string& pointer, Json value) {
  call.body[Json::json_pointer(pointer)] = std::move(value);
  call.fields.push_back({pointer});
}

void add_sampling(Call& call, const std::string& pointer, const Sampling& sampling, const char* top_p,
                  const char* seed) {
  // As a double, the float 0.7 would be written 0.699999988.
  const auto as_typed = [](float value) { return std::round(value * 1e4) / 1e4; };
  // Always sent: a server's own default is seldom 0.
  add_field(call, pointer + "/temperature", as_typed(sampling.temperature));
  if (sampling.temperature <= 0) return;
  if (sampling.top_p < 1) add_field(call, pointer + "/" + top_p, as_typed(sampling.top_p));
  // Some servers hold a seed in 32 signed bits. The upper half is spread, so that near seeds do not fold together.
  const std::uint64_t folded = (sampling.seed + (sampling.seed >> 32) * 0x9E3779B1) & INT_MAX;
  if (seed != nullptr) add_field(call, pointer + "/" + seed, folded);
}

std::string without_suffix(const std::string& path, std::string_view suffix) {
  return path.ends_with(suffix) ? path.substr(0, path.size() - suffix.size()) : path;
}

Headers bearer(const std::string& key) { return key.empty() ? Headers{} : Headers{{"Authorization", "Bearer " + key}}; }

}  // namespace vidask::models::remote
