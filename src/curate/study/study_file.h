#pragma once

#include <string>
#include <vector>

#include "curate/question_set.h"
#include "curate/work_file.h"
#include "eval/runs/run_folder.h"
#include "vidask/study.h"

namespace vidask::curate {

// What the column viewings.stage holds.
enum class Stage { waiting, watching, answering, done, skipped };

// A study's database, and its questions and videos, which never change. Ids of both count from 0.
class StudyFile : public WorkFile {
 public:
  struct Video {
    fs::path path;
    fs::path relative_path;  // From the study's folder, with which the video may have moved.
    std::uint64_t bytes = 0;
    double duration = 0;
    TimeSpan span;  // What is shown.
    bool has_sound = false;
    std::vector<int> questions;
  };
  struct Question {
    eval::Item item;
    int video = 0;
  };

  static fs::path path_in(const fs::path& folder) { return folder / "study.db"; }
  // Makes an empty one if there is none.
  explicit StudyFile(const fs::path& its_folder);

  bool has_started() const { return !questions.empty(); }
  // Does nothing if another process has done so meanwhile.
  void start(const QuestionSet& set, const StudyOptions& its_options, std::string_view version);
  // Throws ErrorCode::not_found if it has gone, or is not the file that the study began with.
  fs::path file_of(const Video& video) const;
  int videos_each() const;

  const fs::path folder;
  eval::Manifest manifest;  // What its runs have in common.
  StudyOptions options;
  std::vector<Video> videos;  // In the order that they are handed out.
  std::vector<Question> questions;

 private:
  void load();
};

// The questions of `set` that a study with these options asks.
QuestionSet sample_for(QuestionSet set, const StudyOptions& options);

}  // namespace vidask::curate
