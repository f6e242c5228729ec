#include "formats/value_builder.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/error.h"

namespace vidask {

std::string_view ValueBuilder::keep(std::string_view text) {
  // A small Parquet file can stand for any amount of data.
  constexpr std::size_t most_gigabytes = 2;
  bytes_ += text.size() + sizeof(Value) / 2;
  if (bytes_ > most_gigabytes << 30) fail(ErrorCode::limit, "it holds more than {} GB of data", most_gigabytes);
  if (text.empty()) return {};
  char* copy = static_cast<char*>(memory_.allocate(text.size(), 1));
  std::ranges::copy(text, copy);
  return {copy, text.size()};
}

void ValueBuilder::add(std::string_view key, Value::Kind kind, std::string_view text) {
  pending_.push_back({.kind = kind, .key = keep(key), .text = keep(text)});
}

void ValueBuilder::add_number(std::string_view key, double number) {
  if (!std::isfinite(number)) return add(key, Value::Kind::null, {});
  // pandas writes a column of ids with one gap as floats. They must read as the same ids.
  const bool is_whole = std::abs(number) < 0x1p53 && number == std::trunc(number);
  std::array<char, 32> digits{};
  char* const end = is_whole ? std::to_chars(digits.begin(), digits.end(), static_cast<std::int64_t>(number)).ptr
                             : std::to_chars(digits.begin(), digits.end(), number).ptr;
  add(key, Value::Kind::number, {digits.data(), end});
}

void ValueBuilder::open(std::string_view key, Value::Kind kind) {
  open_.push_back(pending_.size());
  add(key, kind, {});
}

void ValueBuilder::close() {
  const std::size_t parent = open_.back();
  open_.pop_back();
  const std::span items = std::span(pending_).subspan(parent + 1);
  Value* copy = std::pmr::polymorphic_allocator<Value>(&memory_).allocate(items.size() + (items.empty() ? 1 : 0));
  std::ranges::uninitialized_copy(items, std::span(copy, items.size()));
  pending_[parent].items = {copy, items.size()};
  pending_.resize(parent + 1);
}

bool is_same_name(std::string_view a, std::string_view b) {
  const auto folded = [](char c) { return c == ' ' || c == '-' ? '_' : c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return a.size() == b.size() && std::ranges::equal(a, b, {}, folded, folded);
}

}  // namespace vidask
