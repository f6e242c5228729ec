#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "formats/records.h"

// Arrow brings in about a hundred shared libraries, which would double the time that any command takes to start. So
// it is linked into a module of its own, which is loaded when the first CSV or Parquet file is met.
namespace vidask {

// Takes a tree of values, depth first, and copies their text.
class ValueSink {
 public:
  virtual ~ValueSink() = default;
  virtual void add(std::string_view key, Value::Kind kind, std::string_view text) = 0;
  virtual void add_number(std::string_view key, double number) = 0;
  virtual void open(std::string_view key, Value::Kind kind) = 0;
  virtual void close() = 0;
};

// Both throw std::exception for a damaged file.
struct ArrowModule {
  using CsvVisitor = std::function<void(std::span<const std::string_view> cells)>;

  // Visits every row in order, blank or ragged. `text` ends in a line feed. False if it ends inside quotes.
  bool (*read_csv)(std::string_view text, char separator, const CsvVisitor& visit);
  // Adds one object for each row, without its binary columns.
  void (*read_parquet)(std::string_view bytes, ValueSink& sink);
};

const ArrowModule& arrow_module();

}  // namespace vidask
