#pragma once

#include <memory>
#include <string>

#include "timeline/text/line_finder.h"

namespace tesseract {
class TessBaseAPI;
}

namespace vidask::timeline {

// Reads plain print with Tesseract, which is quick and exact on it, and knows when it has failed.
class PrintReader {
 public:
  PrintReader();
  ~PrintReader();

  static std::string identity();

  // `picture` holds `line` with a small margin, at any scale. Empty unless the reading is sure.
  std::string read(const Image& picture, const TextLine& line);

 private:
  std::unique_ptr<tesseract::TessBaseAPI> engine_;  // Loaded for the first line.
};

}  // namespace vidask::timeline
