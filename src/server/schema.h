#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "formats/json.h"
#include "vidask/options.h"

namespace vidask::server {

// A member of a JSON object. One declaration both checks what comes in and documents it.
struct Field {
  std::string name;
  // "string", "integer", "number", "boolean", "object" (of any members), "any", words such as "ok|failed", or the name
  // of a shape. Then "[]" for a list of that, and last "?" if it may be null or absent.
  std::string type;
  std::string help;
};
using Fields = std::vector<Field>;
Fields operator+(Fields first, const Fields& second);

// Kinds of object, by name.
class Shapes {
 public:
  void define(const std::string& name, Fields fields) { by_name_[name] = std::move(fields); }
  const std::map<std::string, Fields>& all() const { return by_name_; }

  // Throws ErrorCode::usage, naming the member, for one that is missing, unknown or of another type. Nulls are removed.
  void check(Json& object, const Fields& fields, const std::string& place = "") const;

 private:
  void check_value(Json& value, std::string_view type, const std::string& place) const;

  std::map<std::string, Fields> by_name_;
};

// In JSON Schema. A shape is a reference to OpenAPI's components.
Json schema_of(std::string_view type);
Json schema_of(const Fields& fields);
bool is_required(const Field& field);

// A URL's parameters as an object, each read as its field's type. A list is a parameter that is repeated.
Json read_query(const std::multimap<std::string, std::string>& parameters, const Fields& fields);
// Throws ErrorCode::usage for a text that is not JSON, and ErrorCode::limit for one that nests too deeply.
Json read_message(std::string_view text);

// Options as optional fields, with "_" for "-", and what an object of those fields sets them to.
Fields fields_of(const OptionTable& table);
OptionValues values_of(const Json& object);

}  // namespace vidask::server
