#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "vidask/error.h"
#include "vidask/types.h"

// A benchmark in the making: its videos, its questions, and who did what to them.
namespace vidask {

using RecordId = std::int64_t;  // Counts from 1, and is never used again.

struct Author {
  std::string name;
  bool is_model = false;

  bool operator==(const Author&) const = default;
};

struct Written {
  std::string text;
  Author by;
  std::optional<Author> reworded_by;

  bool operator==(const Written&) const = default;
};

enum class Decision { none, accepted, rejected };

// Always a person's.
struct Verdict {
  Decision decision = Decision::none;
  std::string by;
  std::string note;
};

// What an automatic check holds against a video or a question.
struct Flag {
  std::string kind;    // Such as "slideshow".
  std::string detail;  // For a person.
  RecordId other = 0;  // What it duplicates.

  bool operator==(const Flag&) const = default;
};

struct ProjectVideo {
  enum class State { undecided, kept, rejected, filtered };

  RecordId id = 0;
  int revision = 0;
  std::filesystem::path path;  // Absolute: where it is now, or was last seen.
  std::string hash;            // Of its content.
  std::string category;
  std::string url;  // Where it was downloaded from.
  double duration = 0;
  int width = 0;
  int height = 0;
  std::optional<double> complexity;  // VideoAds' V_cpx, once the filter has measured it.
  bool is_checked = false;           // By the filter.
  std::vector<Flag> flags;
  Verdict verdict;    // It overrules the flags.
  int questions = 0;  // That are not rejected.

  State state() const;
  bool is_in_use() const { return state() == State::undecided || state() == State::kept; }
};

enum class QuestionType { finding, summary, reasoning };
inline constexpr std::array question_type_names = {"finding", "summary", "reasoning"};
inline constexpr int option_count = 4;

// What an annotator writes.
struct Annotation {
  std::string question;
  std::string answer;
  std::string confusing;  // A wrong answer that is easily taken for the right one. It may be empty.
  QuestionType type = QuestionType::finding;
  std::optional<TimeSpan> span;
  std::vector<std::string> steps;  // Sub-questions that lead to the answer.
  // None, or option_count of them, for a person who writes or corrects the options.
  std::vector<std::string> options;
  int right_option = 0;

  bool operator==(const Annotation&) const = default;
};

// A question on its way from an annotation to four reviewed options.
struct Item {
  enum class State {
    needs_options,  // It has none, or they are out of date.
    needs_review,
    accepted,
    rejected,
  };

  RecordId id = 0;
  RecordId video = 0;
  int revision = 0;
  Written question;
  Written answer;
  Written confusing;
  QuestionType type = QuestionType::finding;
  std::optional<TimeSpan> span;
  std::vector<Written> steps;

  std::vector<Written> proposals;  // A model's wrong answers.
  std::vector<Written> options;    // None, or option_count of them.
  int right_option = 0;
  bool options_are_stale = false;  // The question or its answers have changed since.

  bool is_checked = false;  // By the review, since it last changed. Otherwise the flags are out of date.
  std::vector<Flag> flags;
  Verdict verdict;

  State state() const;
  Annotation annotation() const;
  bool is_model_labelled() const { return question.by.is_model || answer.by.is_model; }
};

// An annotation as far as it has been typed.
struct Draft {
  std::string key;  // Chosen by the editor, one for each form that is open.
  std::string by;
  RecordId video = 0;
  RecordId item = 0;  // With its revision, if the draft changes one.
  int revision = 0;
  Annotation annotation;
};

struct Change {
  int revision = 0;
  std::string time;  // In UTC, such as "2027-01-04T18:27:14Z".
  Author by;
  std::string action;  // Such as "edited". A "conflict" holds text that was refused.
  std::string note;
  Annotation annotation;  // Of an item.
};

// A write whose revision is not the record's. Refused text is kept in the record's history.
class Conflict : public Error {
 public:
  explicit Conflict(const std::string& message) : Error(ErrorCode::usage, message) {}
};

struct ItemQuery {
  RecordId video = 0;  // 0 for all.
  std::optional<Item::State> state;
  std::optional<QuestionType> type;
  bool only_flagged = false;
  bool only_in_use = false;  // Leaves out those whose videos are rejected or filtered out.
  RecordId after = 0;
  int limit = 0;  // 0 for all.
};

// Items count only if their video is in use.
struct ProjectStatus {
  std::array<int, 4> videos{};  // By ProjectVideo::State.
  int unchecked_videos = 0;
  int videos_without_questions = 0;
  std::array<std::array<int, 4>, 3> items{};  // By QuestionType, then by Item::State.
  int unchecked_items = 0;                    // Of those that need review, like the next.
  int flagged_items = 0;
  int model_labelled_items = 0;                   // Of those that are not rejected, like the next.
  std::array<int, option_count> right_options{};  // How often each is the right one.
};

// What a project has come to: the accepted items of the videos in use, and those of the videos that have any.
struct Benchmark {
  std::vector<ProjectVideo> videos;
  std::vector<Item> items;
};

namespace curate {
class ProjectFile;
}

// A folder that holds people's work, apart from the store. A change is on the disk when its call returns. Thread-safe,
// and any processes may share one. Lists are in order of id. An id that it lacks is ErrorCode::not_found.
class Project {
 public:
  enum class IfAbsent { fail, make };
  // In place of a revision, for a change that is to be made whatever came before.
  static constexpr int any_revision = 0;

  explicit Project(const std::filesystem::path& folder, IfAbsent if_absent = IfAbsent::fail);
  ~Project();

  const std::filesystem::path& folder() const;
  ProjectStatus status() const;
  Benchmark benchmark() const;

  std::vector<ProjectVideo> videos() const;
  ProjectVideo video(RecordId id) const;
  // Each by its id, its path, or the end of its path, with or without the extension.
  std::vector<ProjectVideo> find_videos(const std::vector<std::string>& names) const;
  ProjectVideo decide_video(RecordId id, int revision, const Verdict& verdict);
  ProjectVideo set_category(RecordId id, int revision, const std::string& category, const std::string& by);
  std::vector<Change> video_history(RecordId id) const;

  std::vector<Item> items(const ItemQuery& query = {}) const;
  Item item(RecordId id) const;
  // A person's question keeps a video that nobody has decided on. One that the video has already is not added again.
  Item add_item(RecordId video, const Annotation& annotation, const Author& by);
  // Texts that stay the same keep their authors. An accepted item must be accepted again.
  Item edit_item(RecordId id, int revision, const Annotation& annotation, const std::string& by);
  Item decide_item(RecordId id, int revision, const Verdict& verdict);
  std::vector<Change> item_history(RecordId id) const;

  // Of one person, latest first.
  std::vector<Draft> drafts(const std::string& by) const;
  void save_draft(const Draft& draft);
  void remove_draft(const std::string& key);

  // For the library's own steps.
  curate::ProjectFile& file() const { return *file_; }

 private:
  std::unique_ptr<curate::ProjectFile> file_;
};

// In any letter case. They throw ErrorCode::usage for another word.
QuestionType question_type_of(const std::string& name);
ProjectVideo::State video_state_of(const std::string& name);
Item::State item_state_of(const std::string& name);
// As in the JSON.
const char* name_of(QuestionType type);
const char* name_of(ProjectVideo::State state);
const char* name_of(Item::State state);

std::string to_json(const ProjectStatus& status);
std::string to_json(const ProjectVideo& video);
std::string to_json(const std::vector<ProjectVideo>& videos);
std::string to_json(const Item& item);
std::string to_json(const std::vector<Item>& items);
std::string to_json(const std::vector<Change>& history);
std::string to_json(const std::vector<Draft>& drafts);

}  // namespace vidask
