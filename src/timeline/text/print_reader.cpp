#include "timeline/text/print_reader.h"

#include <cctype>

#include <tesseract/baseapi.h>

#include "base/error.h"
#include "base/installation.h"
#include "base/listing.h"
#include "media/image_scaling.h"
#include "timeline/model_shelf.h"

// From OpenMP's standard. Its header is private to GCC, where other tools cannot find it.
extern "C" {
int omp_get_max_active_levels();
void omp_set_max_active_levels(int levels);
}

namespace vidask::timeline {
namespace {

// With its borders, a line has the network's own height.
constexpr int line_height = 32;
constexpr int top_border = 2;
constexpr int side_border = 12;
constexpr int most_line_width = 8192;

struct Word {
  std::string text;
  float confidence = 0;  // Up to 100.

  int letters() const {
    return static_cast<int>(std::ranges::count_if(text, [](unsigned char c) { return std::isalnum(c) != 0; }));
  }
};

std::unique_ptr<tesseract::TessBaseAPI> load_engine() {
  auto engine = std::make_unique<tesseract::TessBaseAPI>();
  engine->SetVariable("debug_file", "/dev/null");
  if (engine->Init(support_folder().c_str(), "eng", tesseract::OEM_LSTM_ONLY) != 0) {
    throw ModelUnavailable(
        Error(ErrorCode::not_found, "cannot read " + support_folder().string() +
                                        "/eng.traineddata. Install vidask again, or pass --no-screen-text"));
  }
  engine->SetPageSegMode(tesseract::PSM_SINGLE_LINE);
  engine->SetVariable("tessedit_do_invert", "0");
  return engine;
}

// Black on white, with whatever lies behind the letters bleached. Without the border, its ends are read as marks.
Grey as_print(const Image& picture, const TextLine& line) {
  const int width = std::clamp(picture.width * line_height / picture.height, 8, most_line_width);
  const Grey scaled(media::resized(picture, width, line_height));
  Grey print(width + 2 * side_border, line_height + 2 * top_border);
  std::ranges::fill(print.levels, 255);
  const int white = line.ground + static_cast<int>((line.ink - line.ground) * std::clamp(line.clutter, 0.125F, 0.5F));
  for (int y = 0; y < line_height; ++y) {
    std::transform(scaled.row(y), scaled.row(y) + width, print.row(top_border + y) + side_border, [&](int level) {
      return 255 - std::clamp(((line.light ? level : 255 - level) - white) * 255 / (line.ink - white), 0, 255);
    });
  }
  return print;
}

std::vector<Word> recognise(tesseract::TessBaseAPI& engine, const Grey& print) {
  engine.SetImage(print.levels.data(), print.width, print.height, 1, print.width);
  // Tesseract would start four threads of its own, which slow it and everything else.
  const int levels = omp_get_max_active_levels();
  omp_set_max_active_levels(0);
  const int status = engine.Recognize(nullptr);
  omp_set_max_active_levels(levels);

  std::vector<Word> words;
  const std::unique_ptr<tesseract::ResultIterator> result(status == 0 ? engine.GetIterator() : nullptr);
  for (bool more = result != nullptr; more; more = result->Next(tesseract::RIL_WORD)) {
    const std::unique_ptr<char[]> text(result->GetUTF8Text(tesseract::RIL_WORD));
    if (text) words.push_back({text.get(), result->Confidence(tesseract::RIL_WORD)});
  }
  return words;
}

}  // namespace

PrintReader::PrintReader() = default;
PrintReader::~PrintReader() = default;

std::string PrintReader::identity() { return std::string("tesseract ") + tesseract::TessBaseAPI::Version(); }

std::string PrintReader::read(const Image& picture, const TextLine& line) {
  if (!engine_) engine_ = load_engine();
  std::vector<Word> words = recognise(*engine_, as_print(picture, line));
  // What lies in the margins comes out as stray marks.
  const auto is_stray = [](const Word& word) {
    return word.letters() == 0 || (word.letters() < 3 && word.confidence < 80);
  };
  while (!words.empty() && is_stray(words.back())) words.pop_back();
  words.erase(words.begin(), std::ranges::find_if_not(words, is_stray));

  std::string text;
  int letters = 0;
  float confidence = 0;
  for (const Word& word : words) {
    extend(text, " ", word.text);
    letters += word.letters();
    confidence += word.confidence * word.letters();
  }
  // In a long line, rare names lower the confidence. On a busy ground, a short one is often misread with some.
  const float needed = letters >= 12 ? 70 : line.score > 0 && line.clutter < 0.1F ? 80 : 94;
  return letters >= 3 && letters * 3 >= line.strokes && confidence >= needed * letters ? text : "";
}

}  // namespace vidask::timeline
