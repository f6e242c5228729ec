#pragma once

#include <optional>
#include <string>
#include <vector>

#include "eval/datasets/dataset.h"
#include "media/probe.h"
#include "vidask/project.h"
#include "vidask/publishing.h"

namespace vidask::curate {

// Questions with their videos, from a project or from anything that `eval` reads.
struct QuestionSet {
  struct Video {
    std::string name;  // As the questions call it.
    fs::path path;     // Absolute.
    std::optional<media::MediaInfo> media;
    std::string problem;  // Why it cannot be used.
    std::optional<double> duration;
    std::optional<double> complexity_duration;  // VideoAds' D_cpx and V_cpx: both or neither.
    std::optional<double> complexity;
    fs::path subtitles;  // A dataset's own.
    std::string category;
    std::string url;
    std::string hash;  // In a project, of the content that its questions are about.
  };
  struct Question {
    eval::Item item;
    std::size_t video = 0;
    std::optional<Item> origin;  // In a project, which knows who wrote what.
  };

  std::string name;
  std::string format;  // These two are as in eval::Dataset. A project has no hash.
  std::string hash;
  std::vector<Video> videos;
  std::vector<Question> questions;    // Never empty.
  std::vector<std::string> left_out;  // With the causes.

  // Gives a problem to each video whose file no longer has its hash.
  void check_contents(const Observer& observer);
  // Leaves out each question for which `cause_of` gives one, and then the videos that have none. Throws if none is
  // left.
  void leave_out(const std::function<std::string(const Question&)>& cause_of);
};

QuestionSet read_question_set(const QuestionSource& source, const Observer& observer);

// For what is passed on: "person", or a model's name without its folder or its server's address.
std::string public_name(const Author& author);

}  // namespace vidask::curate
