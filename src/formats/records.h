#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vidask {

// A cell, a row or a whole file of data, whatever format it came in. It is a view into a Records.
struct Value {
  enum class Kind : std::uint8_t { null, text, number, boolean, list, object };

  Kind kind = Kind::null;
  std::uint32_t line = 0;        // Of a row of CSV or JSON Lines, else 0.
  std::string_view key;          // Of a member of an object.
  std::string_view text;         // Of any scalar. Every cell of a CSV file is text, or null when it is blank.
  std::span<const Value> items;  // Of a list or an object, in the file's order.

  bool is_null() const { return kind == Kind::null; }
  bool is_list() const { return kind == Kind::list; }
  bool is_object() const { return kind == Kind::object; }
  bool is_scalar() const { return !is_null() && !is_list() && !is_object(); }

  // Of an object. Names match in any letter case, and with a space for an underscore. A missing member is null.
  const Value& operator[](std::string_view name) const;
  bool has(std::string_view name) const;
  // The first of these members that is not null.
  const Value& first_of(std::initializer_list<std::string_view> names) const;

  // Of a number, or of text that is one and nothing more.
  std::optional<double> number() const;
  // Also of 3.0.
  std::optional<std::int64_t> integer() const;
};

// A JSON, JSON Lines, CSV or Parquet file, recognised from its content. The root of any but JSON is a list of objects.
class Records {
 public:
  struct BadLine {
    std::uint32_t line = 0;
    std::string cause;
  };

  // The header of a CSV file is the early row with the most of the `columns`, so a title above it is passed over.
  Records(const std::filesystem::path& path, std::span<const std::string_view> columns);

  const Value& root() const { return root_; }
  // Rows of CSV or JSON Lines that could not be read, and are not in root().
  const std::vector<BadLine>& bad_lines() const { return bad_lines_; }
  // Then a cell's text may stand for a number, and Value::line counts rows as a spreadsheet does.
  bool is_csv() const { return is_csv_; }
  // Of the file's bytes.
  const std::string& hash() const { return hash_; }

  // A list as it is, or the one that a cell spells in JSON or as Python prints it. Null for anything else.
  Value as_list(const Value& cell) const;

 private:
  std::unique_ptr<std::pmr::monotonic_buffer_resource> memory_;
  Value root_;
  std::vector<BadLine> bad_lines_;
  std::string hash_;
  bool is_csv_ = false;
};

}  // namespace vidask
