#include "formats/records.h"

#include <charconv>
#include <cmath>

#include <simdjson.h>

#include "base/error.h"
#include "base/files.h"
#include "base/formatted.h"
#include "base/text.h"
#include "formats/hash.h"
#include "formats/json.h"
#include "formats/python_literal.h"
#include "formats/text_encoding.h"
#include "formats/value_builder.h"

namespace vidask {
namespace {

namespace dom = simdjson::dom;
using Kind = Value::Kind;

constexpr Value null_value;
constexpr std::string_view spaces = " \t\r\n";

void add_json(std::string_view key, dom::element element, ValueBuilder& builder) {
  switch (element.type()) {
    case dom::element_type::ARRAY:
      builder.open(key, Kind::list);
      for (const dom::element item : dom::array(element)) add_json({}, item, builder);
      return builder.close();
    case dom::element_type::OBJECT:
      builder.open(key, Kind::object);
      for (const auto [name, member] : dom::object(element)) add_json(name, member, builder);
      return builder.close();
    case dom::element_type::STRING:
      return builder.add(key, Kind::text, std::string_view(element));
    case dom::element_type::INT64:
      return builder.add(key, Kind::number, std::to_string(std::int64_t(element)));
    case dom::element_type::UINT64:
      return builder.add(key, Kind::number, std::to_string(std::uint64_t(element)));
    case dom::element_type::DOUBLE:
      return builder.add_number(key, double(element));
    case dom::element_type::BOOL:
      return builder.add(key, Kind::boolean, bool(element) ? "true" : "false");
    default:
      return builder.add(key, Kind::null, {});
  }
}

// simdjson does not say where the fault is.
std::string json_fault(std::string_view text, simdjson::error_code code) {
  if (code == simdjson::DEPTH_ERROR) return "it is nested too deeply";
  if (code == simdjson::MEMALLOC) throw std::bad_alloc();
  try {
    const Json nothing_kept = Json::parse(text, [](int, Json::parse_event_t, Json&) { return false; });
  } catch (const Json::exception& error) {
    constexpr std::size_t longest = 300;
    return formatted("it is not valid JSON: {}", error.what()).substr(0, longest);
  }
  return formatted("it is not valid JSON: {}", simdjson::error_message(code));
}

template <class Visit>
void for_each_line(std::string_view text, Visit visit) {
  const char line_end = text.contains('\n') ? '\n' : '\r';
  for (std::uint32_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find(line_end));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.find_first_not_of(spaces) != std::string_view::npos && !visit(line, number)) return;
  }
}

// Pretty-printed JSON has no object that starts and ends on an unindented line.
bool is_json_lines(std::string_view text, dom::parser& parser) {
  if (text[text.find_first_not_of(spaces)] != '{') return false;
  bool found = false;
  for_each_line(text, [&](std::string_view line, std::uint32_t number) {
    found = (number == 1 || line.front() == '{') && parser.parse(line.data(), line.size()).is_object();
    return !found;
  });
  return found;
}

void add_json_text(const std::string& text, ValueBuilder& builder, std::vector<Records::BadLine>& bad_lines) {
  constexpr std::size_t deepest = 64;
  dom::parser parser;
  dom::element element;
  simdjson::error_code code = parser.allocate(0, deepest);
  if (code == simdjson::SUCCESS) code = parser.parse(text).get(element);
  if (code == simdjson::SUCCESS) return add_json({}, element, builder);
  if (!is_json_lines(text, parser)) fail(ErrorCode::bad_input, "{}", json_fault(text, code));

  builder.open({}, Kind::list);
  for_each_line(text, [&](std::string_view line, std::uint32_t number) {
    code = parser.parse(line.data(), line.size()).get(element);
    if (code == simdjson::SUCCESS) {
      add_json({}, element, builder);
      builder.set_line(number);
    } else {
      bad_lines.push_back({number, json_fault(line, code)});
    }
    return true;
  });
  builder.close();
}

bool is_json(std::string_view text, const fs::path& path) {
  const char first = text[text.find_first_not_of(spaces)];
  // A table's title may be in brackets.
  return first == '{' || (first == '[' && !lower_case(path.extension().string()).ends_with("sv"));
}

}  // namespace

const Value& Value::operator[](std::string_view name) const {
  for (const Value& member : items) {
    if (is_same_name(member.key, name)) return member;
  }
  return null_value;
}

bool Value::has(std::string_view name) const { return &(*this)[name] != &null_value; }

const Value& Value::first_of(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    if (const Value& member = (*this)[name]; !member.is_null()) return member;
  }
  return null_value;
}

std::optional<double> Value::number() const {
  const std::size_t first = text.find_first_not_of(spaces);
  if (first == std::string_view::npos) return std::nullopt;
  const char* const end = text.data() + text.find_last_not_of(spaces) + 1;
  double number = 0;
  const auto [stop, error] = std::from_chars(text.data() + first, end, number);
  return error == std::errc() && stop == end && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

std::optional<std::int64_t> Value::integer() const {
  const std::optional<double> real = number();
  if (!real || *real != std::trunc(*real) || std::abs(*real) >= 0x1p53) return std::nullopt;
  return static_cast<std::int64_t>(*real);
}

Records::Records(const fs::path& path, std::span<const std::string_view> columns)
    : memory_(std::make_unique<std::pmr::monotonic_buffer_resource>()) {
  std::string bytes = read_file(path);
  hash_ = fingerprint(bytes);
  ValueBuilder builder(*memory_);
  try {
    if (bytes.starts_with("PK\3\4")) {
      fail(ErrorCode::unsupported, "it is a workbook or a zip archive; save the sheet as CSV, or unpack it");
    }
    if (bytes.starts_with("PAR1")) {
      builder.open({}, Kind::list);
      arrow_module().read_parquet(bytes, builder);
      builder.close();
    } else {
      const bool is_plain = simdjson::validate_utf8(bytes) && !bytes.starts_with("\uFEFF") && !bytes.contains('\0');
      std::string text = is_plain ? std::move(bytes) : to_utf8(bytes, "it");
      if (text.find_first_not_of(spaces) == std::string::npos) fail(ErrorCode::bad_input, "it is empty");
      if (is_json(text, path)) {
        add_json_text(text, builder, bad_lines_);
      } else {
        builder.open({}, Kind::list);
        add_csv_rows(std::move(text), columns, builder, bad_lines_);
        builder.close();
        is_csv_ = true;
      }
    }
  } catch (const Error& error) {
    fail(error.code(), "cannot read {}: {}", path.string(), error.what());
  } catch (const std::bad_alloc&) {
    fail(ErrorCode::limit, "there is not enough memory to read {}", path.string());
  } catch (const std::exception& error) {
    fail(ErrorCode::bad_input, "cannot read {}: {}", path.string(), error.what());
  }
  root_ = builder.result();
}

Value Records::as_list(const Value& cell) const {
  if (cell.is_list()) return cell;
  const std::size_t first = cell.text.find_first_not_of(spaces);
  if (first == std::string_view::npos || (cell.text[first] != '[' && cell.text[first] != '(')) return {};
  thread_local dom::parser parser;
  dom::element element;
  if (parser.parse(python_list_as_json(cell.text)).get(element) != simdjson::SUCCESS) return {};
  ValueBuilder builder(*memory_);
  add_json({}, element, builder);
  return builder.result();
}

}  // namespace vidask
