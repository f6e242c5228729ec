#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "base/files.h"
#include "kernels/rows.h"

namespace vidask::models {

// One of a checkpoint's JSON files, or a part of it. transformers leaves out values that equal its defaults, so most
// readers take one. A value that is missing with no default, or is of the wrong kind, is an error that names it.
class Config {
 public:
  explicit Config(const fs::path& file);

  // Null counts as absent.
  bool has(const std::string& key) const;
  // Empty when absent.
  Config section(const std::string& key) const;
  // From 1 to about a million.
  int size(const std::string& key, std::optional<int> fallback = {}) const;
  float number(const std::string& key, std::optional<float> fallback = {}) const;
  std::vector<float> numbers(const std::string& key) const;
  // One id or a list of them; empty when absent.
  std::vector<int> token_ids(const std::string& key) const;
  bool flag(const std::string& key, bool fallback) const;
  std::string text(const std::string& key, const std::string& fallback) const;
  kernels::Activation activation(const std::string& key, const std::string& fallback) const;

  // Throws ErrorCode::unsupported, naming the key, unless `supported`.
  void require(bool supported, const std::string& key) const;

 private:
  template <class Value>
  Value get(const std::string& key, std::optional<Value> fallback) const;

  fs::path file_;
  std::shared_ptr<const nlohmann::json> values_;
};

}  // namespace vidask::models
