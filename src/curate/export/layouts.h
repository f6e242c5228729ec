#pragma once

#include <string>
#include <vector>

#include "curate/question_set.h"

namespace vidask::curate {

using Layout = PublishOptions::Layout;

// What an export calls a video.
struct ExportedVideo {
  std::string stem;
  std::string extension;
  bool has_transcript = false;

  // Within the export.
  fs::path file(Layout layout) const;
  fs::path transcript(Layout layout) const;
};

// An export's content, with an ExportedVideo for each of the set's videos.
struct Export {
  const QuestionSet& set;
  Layout layout;
  std::vector<ExportedVideo> videos;
};

// Why the layout has no place for it, or nothing.
std::string misfit_of(const eval::Item& item, Layout layout);
// Within the export.
const char* questions_file(Layout layout);
// Letters, digits and underscores, as lmms-eval's --tasks takes a name.
std::string task_name(const std::string& name);

// All but the videos, the transcripts and the card.
void write_questions(const Export& content, const fs::path& folder);
// The text of its README.md.
std::string card_of(const Export& content);

}  // namespace vidask::curate
