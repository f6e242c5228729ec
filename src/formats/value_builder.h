#pragma once

#include <memory_resource>
#include <vector>

#include "formats/arrow_module.h"

namespace vidask {

// Builds one Value in `memory`.
class ValueBuilder final : public ValueSink {
 public:
  explicit ValueBuilder(std::pmr::memory_resource& memory) : memory_(memory) {}

  void add(std::string_view key, Value::Kind kind, std::string_view text) override;
  void add_number(std::string_view key, double number) override;
  void open(std::string_view key, Value::Kind kind) override;
  void close() override;
  // Of the value that was last added or closed.
  void set_line(std::uint32_t line) { pending_.back().line = line; }

  const Value& result() const { return pending_.front(); }

 private:
  std::string_view keep(std::string_view text);

  std::pmr::memory_resource& memory_;
  std::vector<Value> pending_;     // Each open list or object, followed by its items so far.
  std::vector<std::size_t> open_;  // Places in pending_.
  std::size_t bytes_ = 0;
};

// Adds a CSV file's rows as objects. Throws ErrorCode::unsupported when it has no header with one of the `columns`.
void add_csv_rows(std::string text, std::span<const std::string_view> columns, ValueBuilder& builder,
                  std::vector<Records::BadLine>& bad_lines);

// Letter case aside, and with a space, a hyphen and an underscore taken for each other.
bool is_same_name(std::string_view a, std::string_view b);

}  // namespace vidask
