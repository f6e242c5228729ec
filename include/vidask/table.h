#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "vidask/options.h"
#include "vidask/results.h"

namespace vidask {

// A question that is asked of every video.
struct TableQuestion {
  enum class Type { text, yes_no, number, choice, time };

  std::string name;  // Of its column.
  std::string text;  // "{name}" stands for the answer to an earlier question.
  Type type = Type::text;
  std::vector<std::string> options;  // Of a choice.
};

// From a CSV, JSON Lines or JSON file, or the built-in questionnaire "ads".
std::vector<TableQuestion> read_table_questions(const std::filesystem::path& file);

// The questionnaire "ads".
std::vector<TableQuestion> advert_questions();
// Throws what Engine::table would for them.
void check_table_questions(const std::vector<TableQuestion>& questions);

struct TableOptions {
  Settings timeline;
  int frames = AnswerOptions().frames;
  bool thumbnails = false;
};

struct TableAnswer {
  enum class State {
    answered,
    not_shown,
    unclear,  // The reply is not of the question's type, or is a refusal.
    failed,
  };

  State state = State::failed;
  std::string text;              // The words, "yes" or "no", or the chosen option.
  std::optional<double> number;  // In place of the text, for a number or a time.
  std::string reply;             // What the model said, or why it failed.
  std::optional<Evidence> evidence;
  std::string thumbnail;  // Of the evidence, as JPEG.
};

struct TableRow {
  struct Measures {
    double duration = 0;
    double complexity = 0;  // VideoAds' V_cpx.
    int shots = 0;
    double mean_shot_length = 0;
    std::optional<double> first_cut;
  };

  Outcome outcome;
  std::optional<Measures> measures;  // Nothing, and no answers, if the video failed.
  std::vector<TableAnswer> answers;
  std::string thumbnail;
  Skipped unseen;
};

struct Table {
  std::vector<TableQuestion> questions;
  std::vector<TableRow> rows;
  Usage usage;
  bool is_dry_run = false;  // Then the rows have only their outcomes.
};

OptionTable table_options(TableOptions& options);

std::string to_json(const Table& table);
// No cell can be taken for a formula.
std::string to_csv(const Table& table);
// One page that needs no other file.
std::string to_html(const Table& table);

}  // namespace vidask
