#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "vidask/playback.h"
#include "vidask/publishing.h"

// A human baseline: people watch each video once, and then answer its questions.
namespace vidask {

struct StudyOptions {
  int limit = 0;  // The size of a sample of the questions, as in RunOptions; 0 takes all.
  int seed = 0;
  int videos_each = 0;  // The most that one participant watches; 0 for all.

  bool operator==(const StudyOptions&) const = default;
};

// For the organiser only.
struct Participant {
  std::string name;
  std::string key;  // The secret of their link.
  int videos = 0;   // That are behind them, like the skipped ones.
  int skipped = 0;  // Since they could not be played.
  int resumed = 0;  // How often a viewing was taken up again.
  int answered = 0;
  int correct = 0;
  bool is_finished = false;
};

struct StudyStatus {
  std::filesystem::path folder;
  std::string started;  // In UTC, such as "2027-01-04T18:27:14Z".
  int questions = 0;
  int videos = 0;
  int videos_each = 0;
  int covered = 0;                   // Questions that someone has answered.
  std::filesystem::path run;         // One answer to each of those. Empty until it has been written.
  std::optional<Estimate> accuracy;  // Of those answers.
  std::vector<Participant> participants;
};

// All that a participant is told at one moment.
struct Turn {
  enum class Stage { watch, answer, done };

  Stage stage = Stage::done;
  int video = 0;  // Counts from 1, as `question` does within the video.
  int videos = 0;
  int questions = 0;

  // While watching.
  int viewing = 0;  // Names the latest start, so that only one page plays. 0 before this video's first.
  TimeSpan span;
  double position = 0;
  bool has_sound = false;
  bool may_skip = false;

  // While answering.
  int question = 0;
  int number = 0;  // Among all the participant's answers. It goes back with the answer.
  std::string text;
  std::vector<std::string> options;  // None for a question that is answered in words.
};

struct StudyAnswer {
  int number = 0;
  std::optional<int> choice;  // Counts from 0.
  std::string text;
};

// What the rules forbid. Only this error's message is fit for a participant; any other may name a file.
class StudyRefusal : public Error {
 public:
  enum class Reason { unknown_key, out_of_turn, too_early, past, bad_request };

  StudyRefusal(Reason its_reason, const std::string& message) : Error(ErrorCode::usage, message), reason(its_reason) {}

  Reason reason;
};

namespace curate {
class StudyFile;
}

// A folder that holds a study's questions, its participants' answers and the runs made of them. A change is on the disk
// when its call returns. Thread-safe, and any processes may share one.
class Study {
 public:
  // A piece is handed out no sooner than this many seconds before it is due.
  static constexpr double lead = Piece::seconds;
  static constexpr int max_participants = 10'000;
  static constexpr std::size_t max_answer_bytes = 2'000;

  // Throws ErrorCode::not_found for a folder that start_study() has not filled.
  explicit Study(const std::filesystem::path& folder);
  ~Study();

  const std::filesystem::path& folder() const;
  StudyStatus status() const;
  // Gives the key. A name that the study has keeps its key.
  std::string invite(const std::string& name);
  // They are also written whenever someone has answered a video's last question.
  void write_runs() const;

  // What a participant does. Each throws StudyRefusal.
  Turn turn(const std::string& key);
  // Starts the video, or takes it up where it was.
  Turn watch(const std::string& key);
  // Records that the piece is handed out, and gives the file to make it from.
  std::filesystem::path take_piece(const std::string& key, int viewing, Piece::Track track, int number);
  // Believes `position` as far as the clock and the pieces allow. At the video's end, the questions begin.
  Turn played_to(const std::string& key, int viewing, double position);
  // Final. Sending the latest again changes nothing.
  Turn answer(const std::string& key, const StudyAnswer& answer);
  // Lets the participant skip the video, after a piece of it could not be made.
  void note_fault(const std::string& key);
  Turn skip(const std::string& key);

 private:
  std::unique_ptr<curate::StudyFile> file_;
};

bool is_study(const std::filesystem::path& folder);
// Copies the questions into `folder`, which is new or empty. A study that is there already keeps its own.
void start_study(const QuestionSource& source, const std::filesystem::path& folder, const StudyOptions& options,
                 const Observer& observer = {});
// Where a project keeps its study of this name. Throws ErrorCode::usage for one that is no fit name for a folder.
std::filesystem::path study_folder(const std::filesystem::path& project, const std::string& name);
// In order of name.
std::vector<std::filesystem::path> studies_of(const std::filesystem::path& project);

OptionTable study_options(StudyOptions& options);

// `url` is where participants reach the study. With none, their links are null.
std::string to_json(const StudyStatus& status, const std::string& url);
std::string link_of(const Participant& participant, const std::string& url);
std::string to_json(const Turn& turn);

}  // namespace vidask
