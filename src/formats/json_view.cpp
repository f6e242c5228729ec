#include "formats/json_view.h"

#include <bit>

#include <simdjson.h>

#include "base/error.h"
#include "base/files.h"

namespace vidask {

namespace dom = simdjson::dom;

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
  const std::string text = read_file(path);
  dom::parser parser;
  dom::element root;
  if (const simdjson::error_code error = parser.parse(text).get(root)) {
    fail(ErrorCode::bad_input, "{} is not valid JSON: {}", path.string(), simdjson::error_message(error));
  }
  try {
    use(Access::view(root));
  } catch (const Error& error) {
    fail(error.code(), "{}: {}", path.string(), error.what());
  }
}

bool JsonView::is_null() const { return element_ == decltype(element_){} || Access::element(*this).is_null(); }

bool JsonView::is_text() const { return !is_null() && Access::element(*this).is_string(); }

JsonView JsonView::operator[](std::string_view key) const {
  dom::element member;
  const bool found = !is_null() && Access::as<dom::object>(*this, "an object")[key].get(member) == simdjson::SUCCESS;
  return Access::view(found ? member : dom::element());
}

std::string_view JsonView::text() const { return Access::as<std::string_view>(*this, "a string"); }

std::int64_t JsonView::integer() const { return Access::as<std::int64_t>(*this, "an integer"); }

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
