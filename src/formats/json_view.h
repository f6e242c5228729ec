#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>

namespace vidask {

// A read-only value in a JSON file so large that building a Json from it would delay start-up. Asking a value for
// something that its type does not have throws ErrorCode::bad_input.
class JsonView {
 public:
  // The views, and the text that they give, last until `use` returns. Errors from `use` gain the file's name.
  static void read(const std::filesystem::path& path, const std::function<void(JsonView)>& use);
  // The same for each line of a log. A last line that its writer did not finish is left out.
  static void read_log(const std::filesystem::path& path, const std::function<void(JsonView)>& use);

  bool is_null() const;
  bool is_text() const;
  bool is_array() const;
  bool is_object() const;
  // Null when this is null or has no such member.
  JsonView operator[](std::string_view key) const;

  std::string_view text() const;
  std::int64_t integer() const;
  double number() const;
  std::string_view text_or(std::string_view if_null) const { return is_null() ? if_null : text(); }
  bool boolean_or(bool if_null) const;

  // Of an array.
  std::size_t size() const;
  JsonView at(std::size_t index) const;
  void for_each_element(const std::function<void(JsonView)>& visit) const;
  // Of an object.
  void for_each_member(const std::function<void(std::string_view, JsonView)>& visit) const;

 private:
  friend struct JsonViewAccess;
  std::array<std::uintptr_t, 2> element_{};  // The parser's handle, whose header is slow to compile.
};

}  // namespace vidask
