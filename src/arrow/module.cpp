#include <arrow/array.h>
#include <arrow/buffer.h>
#include <arrow/csv/parser.h>
#include <arrow/io/memory.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <parquet/arrow/reader.h>
#include <parquet/file_reader.h>

#include <map>
#include <stdexcept>

#include "formats/arrow_module.h"

namespace vidask {
namespace {

using Kind = Value::Kind;

void check(const arrow::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.message());
}

template <class T>
T value_of(arrow::Result<T> result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

// Row after row.
std::vector<std::string_view> cells_of(const arrow::csv::BlockParser& parser) {
  const std::size_t columns = std::max(parser.num_cols(), 0);
  std::vector<std::string_view> cells(columns * parser.num_rows());
  for (std::size_t column = 0; column < columns; ++column) {
    std::size_t row = 0;
    check(parser.VisitColumn(static_cast<int>(column), [&](const std::uint8_t* data, std::uint32_t size, bool) {
      cells[row++ * columns + column] = {reinterpret_cast<const char*>(data), size};
      return arrow::Status::OK();
    }));
  }
  return cells;
}

bool read_csv(std::string_view text, char separator, const ArrowModule::CsvVisitor& visit) {
  arrow::csv::ParseOptions options;
  options.delimiter = separator;
  options.newlines_in_values = true;
  options.ignore_empty_lines = false;
  // Arrow wants every row of a block as wide as the first, and hands back the others, which are parsed alone.
  const arrow::csv::ParseOptions alone = options;
  std::map<std::int64_t, std::string> ragged;
  options.invalid_row_handler = [&](const arrow::csv::InvalidRow& row) {
    ragged[row.number] = std::string(row.text) + '\n';
    return arrow::csv::InvalidRowResult::Skip;
  };
  while (!text.empty()) {
    arrow::csv::BlockParser parser(options, -1, 0);
    std::uint32_t used = 0;
    ragged.clear();
    // Arrow calls a block with no whole row invalid.
    const arrow::Status status = parser.Parse(text, &used);
    if (status.IsInvalid() || (status.ok() && used == 0)) return false;
    check(status);
    text.remove_prefix(used);

    const std::vector<std::string_view> cells = cells_of(parser);
    const std::size_t columns = parser.num_cols();
    std::size_t next = 0;
    for (std::int64_t row = 0; row < parser.total_num_rows(); ++row) {
      if (const auto found = ragged.find(row); found != ragged.end()) {
        arrow::csv::BlockParser row_parser(alone, -1, -1, 1);
        check(row_parser.ParseFinal(found->second, &used));
        visit(cells_of(row_parser));
      } else {
        visit(std::span(cells).subspan(columns * next++, columns));
      }
    }
  }
  return true;
}

void add_cell(std::string_view key, const arrow::Array& array, std::int64_t row, ValueSink& sink);

template <class ListArray>
void add_list(std::string_view key, const arrow::Array& array, std::int64_t row, ValueSink& sink) {
  const auto& list = static_cast<const ListArray&>(array);
  sink.open(key, Kind::list);
  for (std::int64_t i = 0; i < list.value_length(row); ++i) {
    add_cell({}, *list.values(), list.value_offset(row) + i, sink);
  }
  sink.close();
}

void add_cell(std::string_view key, const arrow::Array& array, std::int64_t row, ValueSink& sink) {
  const arrow::Type::type type = array.type_id();
  if (array.IsNull(row) || arrow::is_binary(type)) return sink.add(key, Kind::null, {});
  switch (type) {
    case arrow::Type::STRING:
      return sink.add(key, Kind::text, static_cast<const arrow::StringArray&>(array).GetView(row));
    case arrow::Type::DOUBLE:
      return sink.add_number(key, static_cast<const arrow::DoubleArray&>(array).Value(row));
    case arrow::Type::LIST:
      return add_list<arrow::ListArray>(key, array, row, sink);
    case arrow::Type::LARGE_LIST:
      return add_list<arrow::LargeListArray>(key, array, row, sink);
    case arrow::Type::FIXED_SIZE_LIST:
      return add_list<arrow::FixedSizeListArray>(key, array, row, sink);
    case arrow::Type::DICTIONARY: {
      const auto& coded = static_cast<const arrow::DictionaryArray&>(array);
      return add_cell(key, *coded.dictionary(), coded.GetValueIndex(row), sink);
    }
    case arrow::Type::STRUCT:
      sink.open(key, Kind::object);
      for (int i = 0; i < array.num_fields(); ++i) {
        add_cell(array.type()->field(i)->name(), *static_cast<const arrow::StructArray&>(array).field(i), row, sink);
      }
      return sink.close();
    default:
      const Kind kind = type == arrow::Type::BOOL ? Kind::boolean : arrow::is_numeric(type) ? Kind::number : Kind::text;
      return sink.add(key, kind, value_of(array.GetScalar(row))->ToString());
  }
}

void read_parquet(std::string_view bytes, ValueSink& sink) {
  const auto file = std::make_shared<arrow::io::BufferReader>(std::make_shared<arrow::Buffer>(bytes));
  parquet::ArrowReaderProperties properties;
  properties.set_pre_buffer(false);  // It would start threads, to read what is in memory already.
  parquet::arrow::FileReaderBuilder builder;
  check(builder.Open(file));
  const auto reader = value_of(builder.properties(properties)->Build());
  const auto batches = value_of(reader->GetRecordBatchReader());
  while (const auto batch = value_of(batches->Next())) {
    const auto& columns = batch->columns();
    for (std::int64_t row = 0; row < batch->num_rows(); ++row) {
      sink.open({}, Kind::object);
      for (int i = 0; i < batch->num_columns(); ++i) add_cell(batch->column_name(i), *columns[i], row, sink);
      sink.close();
    }
  }
}

}  // namespace
}  // namespace vidask

extern "C" const vidask::ArrowModule vidask_arrow_module{vidask::read_csv, vidask::read_parquet};
