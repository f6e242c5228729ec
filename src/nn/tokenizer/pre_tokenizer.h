#pragma once

#include <string_view>
#include <vector>

#include "formats/json_view.h"

namespace vidask::nn {

// Cuts text into the words that no token may cross. Each declared step is a pattern that cuts the last step's pieces.
class PreTokenizer {
 public:
  PreTokenizer(JsonView declared, bool byte_level);
  ~PreTokenizer();

  std::vector<std::string_view> split(std::string_view valid_utf8) const;

 private:
  class Splitter;
  void add(JsonView declared);

  std::vector<Splitter> splitters_;
  bool ends_with_byte_level_ = false;
};

}  // namespace vidask::nn
