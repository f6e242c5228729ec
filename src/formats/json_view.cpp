#include "formats/json_view.h"

#include <bit>

#include <simdjson.h>

#include "base/error.h"
#include "base/files.h"

namespace vidask {

namespace dom = simdjson::dom;

namespace {

// The file's text and the parser's work space are freed before the document is used.
dom::document parse_file(const fs::path& path) {
  constexpr std::size_t max_bytes = std::size_t{2} << 30;
  std::string text = read_file(path, max_bytes);
  // Without this room the parser would hold a padded copy too.
  text.reserve(text.size() + simdjson::SIMDJSON_PADDING);
  dom::document document;
  dom::parser parser;
  if (const simdjson::error_code error = parser.parse_into_document(document, text).error()) {
    if (error == simdjson::MEMALLOC) fail(ErrorCode::limit, "there is not enough memory to read {}", path.string());
    if (error == simdjson::DEPTH_ERROR) {
      fail(ErrorCode::limit, "{} is nested more than {} levels deep", path.string(), parser.max_depth());
    }
    fail(ErrorCode::bad_input, "{} is not valid JSON: {}", path.string(), simdjson::error_message(error));
  }
  return document;
}

}  // namespace

struct JsonViewAccess {
  static JsonView view(dom::element element) {
    JsonView view;
    view.element_ = std::bit_cast<decltype(view.element_)>(element);
    return view;
  }
  static dom::element element(const JsonView& view) { return std::bit_cast<dom::element>(view.element_); }

  template <class Type>
  static Type as(const JsonView& view, std::string_view type_name) {
    Type value{};
    if (view.is_null() || element(view).get(value) != simdjson::SUCCESS) {
      fail(ErrorCode::bad_input, "{} is missing where one is needed", type_name);
    }
    return value;
  }
};

using Access = JsonViewAccess;

void JsonView::read(const fs::path& path, const std::function<void(JsonView)>& use) {
  const dom::document document = parse_file(path);
  try {
    use(Access::view(document.root()));
  } catch (const Error& error) {
    fail(error.code(), "{}: {}", path.string(), error.what());
  }
}

void JsonView::read_log(const fs::path& path, const std::function<void(JsonView)>& use) {
  std::ifstream in(path, std::ios::binary);
  if (!in) fail(ErrorCode::not_found, "cannot open {}", path.string());
  dom::parser parser;
  std::string line;
  for (int number = 1; std::getline(in, line); ++number) {
    if (line.empty()) continue;
    try {
      dom::element root;
      if (const simdjson::error_code error = parser.parse(line).get(root)) {
        if (in.eof()) break;
        fail(ErrorCode::bad_input, "not valid JSON: {}", simdjson::error_message(error));
      }
      use(Access::view(root));
    } catch (const Error& error) {
      fail(error.code(), "{}, line {}: {}", path.string(), number, error.what());
    }
  }
  if (in.bad()) fail(ErrorCode::io, "cannot read {}", path.string());
}

bool JsonView::is_null() const { return element_ == decltype(element_){} || Access::element(*this).is_null(); }

bool JsonView::is_text() const { return !is_null() && Access::element(*this).is_string(); }

bool JsonView::is_array() const { return !is_null() && Access::element(*this).is_array(); }

bool JsonView::is_object() const { return !is_null() && Access::element(*this).is_object(); }

JsonView JsonView::operator[](std::string_view key) const {
  dom::element member;
  const bool found = !is_null() && Access::as<dom::object>(*this, "an object")[key].get(member) == simdjson::SUCCESS;
  return Access::view(found ? member : dom::element());
}

std::string_view JsonView::text() const { return Access::as<std::string_view>(*this, "a string"); }

std::int64_t JsonView::integer() const { return Access::as<std::int64_t>(*this, "an integer"); }

double JsonView::number() const { return Access::as<double>(*this, "a number"); }

bool JsonView::boolean_or(bool if_null) const { return is_null() ? if_null : Access::as<bool>(*this, "a boolean"); }

std::size_t JsonView::size() const { return Access::as<dom::array>(*this, "an array").size(); }

JsonView JsonView::at(std::size_t index) const {
  dom::element element;
  const bool found = Access::as<dom::array>(*this, "an array").at(index).get(element) == simdjson::SUCCESS;
  return Access::view(found ? element : dom::element());
}

void JsonView::for_each_element(const std::function<void(JsonView)>& visit) const {
  for (const dom::element element : Access::as<dom::array>(*this, "an array")) visit(Access::view(element));
}

void JsonView::for_each_member(const std::function<void(std::string_view, JsonView)>& visit) const {
  for (const auto [key, value] : Access::as<dom::object>(*this, "an object")) visit(key, Access::view(value));
}

}  // namespace vidask
