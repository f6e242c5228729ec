#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "answer/desk.h"
#include "timeline/video.h"
#include "vidask/summary.h"

namespace vidask::library {

// What is to be summarised, and how finely.
struct Outline {
  const timeline::Context& context;
  const timeline::Video& video;
  TimeSpan span;
  int chapters = 1;
  bool is_count_chosen = false;  // By the user, so that chapters may be alike.
  int words = 0;

  // YouTube takes no chapter under 10 seconds, but a short video needs shorter ones.
  double shortest_chapter() const { return std::min(10.0, span.length() / chapters / 2); }
};

// Both give the text, and the chapters without their ends.

// The engine cuts where the picture and the words change most. The model, if it can see, describes each chapter's
// frames; else a chapter's most typical caption or line stands for it.
answer::Task<Summary> summarize_by_engine(answer::Desk& desk, const Outline& outline);
// The model reads the numbered timeline, in parts if need be. Nothing if it cites no moment of some part.
answer::Task<std::optional<Summary>> summarize_by_model(answer::Desk& desk, const Outline& outline);

struct CitedChapter {
  std::size_t moment = 0;  // Counts from 0.
  std::string title;
  std::string text;

  bool operator==(const CitedChapter&) const = default;
};

struct CitedChapters {
  std::vector<CitedChapter> chapters;  // In order, each moment once.
  int rejected = 0;                    // Lines that cite a moment that was not shown.
};

// Reads lines such as "12 | Title | What happens", which cite moments from 1 to `shown`.
CitedChapters read_cited_chapters(std::string_view reply, std::size_t shown);

// Without "The video shows" and the like, and up to its last whole sentence if it was cut off.
std::string plain_description(const models::Reply& reply);
// The opening words of a description.
std::string title_of(std::string_view description);

}  // namespace vidask::library
