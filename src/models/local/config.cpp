#include "models/local/config.h"

#include <algorithm>
#include <climits>
#include <cmath>

#include "base/error.h"
#include "base/files.h"
#include "formats/json.h"

namespace vidask::models {

Config::Config(const fs::path& file) : file_(file) {
  constexpr std::size_t max_bytes = std::size_t{16} << 20;
  values_ = std::make_shared<const Json>(parse_json(read_file(file, max_bytes), file.string()));
}

bool Config::has(const std::string& key) const { return values_->contains(key) && !values_->at(key).is_null(); }

Config Config::section(const std::string& key) const {
  Config part = *this;
  part.values_ = has(key) ? std::shared_ptr<const Json>(values_, &values_->at(key)) : std::make_shared<const Json>();
  return part;
}

template <class Value>
Value Config::get(const std::string& key, std::optional<Value> fallback) const {
  if (!has(key)) {
    if (!fallback) fail(ErrorCode::bad_input, "{} has no \"{}\"", file_.string(), key);
    return *fallback;
  }
  try {
    return values_->at(key).get<Value>();
  } catch (const Json::exception& error) {
    fail(ErrorCode::bad_input, "{} has a wrong \"{}\": {}", file_.string(), key, error.what());
  }
}

int Config::size(const std::string& key, std::optional<int> fallback) const {
  const auto value = get<double>(key, fallback);
  require(value >= 1 && value <= 1 << 20 && value == static_cast<int>(value), key);
  return static_cast<int>(value);
}

float Config::number(const std::string& key, std::optional<float> fallback) const {
  const float value = get(key, fallback);
  require(std::isfinite(value), key);
  return value;
}

std::vector<float> Config::numbers(const std::string& key) const {
  auto values = get<std::vector<float>>(key, {});
  require(std::ranges::all_of(values, [](float value) { return std::isfinite(value); }), key);
  return values;
}

std::vector<int> Config::token_ids(const std::string& key) const {
  if (!has(key)) return {};
  const auto ids = values_->at(key).is_array() ? get<std::vector<double>>(key, {}) : std::vector{get<double>(key, {})};
  require(std::ranges::all_of(ids, [](double id) { return id >= 0 && id <= INT_MAX && id == std::floor(id); }), key);
  return {ids.begin(), ids.end()};
}

bool Config::flag(const std::string& key, bool fallback) const { return get<bool>(key, fallback); }

std::string Config::text(const std::string& key, const std::string& fallback) const {
  return get<std::string>(key, fallback);
}

kernels::Activation Config::activation(const std::string& key, const std::string& fallback) const {
  const std::string name = text(key, fallback);
  if (name == "gelu") return kernels::Activation::gelu;
  if (name == "quick_gelu") return kernels::Activation::gelu_quick;
  if (name == "silu") return kernels::Activation::silu;
  require(name == "gelu_pytorch_tanh" || name == "gelu_new", key);
  return kernels::Activation::gelu_tanh;
}

void Config::require(bool supported, const std::string& key) const {
  if (supported) return;
  fail(ErrorCode::unsupported, "{} has \"{}\": {}, which vidask does not support", file_.string(), key,
       has(key) ? to_json_text(values_->at(key)) : "null");
}

}  // namespace vidask::models
