#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "vidask/options.h"
#include "vidask/results.h"
#include "vidask/scoring.h"

namespace vidask {

struct ReportTable {
  struct Column {
    std::string key;  // In JSON and CSV.
    std::string heading;
    bool is_number = false;
  };
  struct Cell {
    std::string text;  // For people: a number is rounded.
    std::optional<double> value;
    std::optional<Estimate> estimate;
    std::string aside;  // Shown beside the text: the interval, or a remark.

    std::string whole_text() const { return aside.empty() ? text : text + ' ' + aside; }
  };
  struct Row {
    std::vector<Cell> cells;  // One for each column.
    std::string quoted_from;  // Empty for what was measured here. Quoted rows come last.
  };

  std::string name;
  std::string title;
  std::vector<std::string> notes;
  std::vector<Column> columns;
  std::vector<Row> rows;

  // The line that goes above a row which starts a group of quoted rows. Empty for any other.
  std::string heading_above(std::size_t row) const;
};

struct Plot {
  struct Axis {
    std::string label;
    std::vector<std::string> categories;  // If there are any, a value is a place among them.
    bool is_logarithmic = false;
    std::optional<double> least;  // The axis reaches at least this far down,
    std::optional<double> most;   // and this far up.
  };
  struct Point {
    double x = 0;
    Estimate y;  // With no interval if `low` equals `high`.
    std::string label;
  };
  struct Series {
    // A curve has no marks. Bars fill the x axis from its `least` to its `most`.
    enum class Style { points, line, curve, bars };

    std::string name;
    Style style = Style::points;
    std::optional<int> colour;  // Nothing for what is only there to compare with.
    std::vector<Point> points;
  };

  std::string table;  // The name of the table that it goes with.
  std::string title;
  Axis x;
  Axis y;
  std::vector<Series> series;
  bool labels_points = false;
};

// Tables and plots, which can be written in any form.
struct Report {
  // Of runs: those on one set of questions.
  struct Section {
    std::string title;
    std::vector<ReportTable> tables;
    std::vector<Plot> plots;
    std::string failures;  // JSON for the page's script, or empty.
  };
  struct ScoredRun {
    std::string name;
    std::filesystem::path folder;
    Scores scores;
  };

  std::string title;
  std::vector<Section> sections;
  // What it was made from: one or the other.
  std::vector<ScoredRun> runs;
  std::vector<VideoComplexity> videos;
};

struct ReportOptions {
  enum class Complexity { stored, measure, off };

  std::string table;     // The one table to keep; empty keeps all.
  std::string baseline;  // The name or folder of the run that the others are tested against.
  Complexity complexity = Complexity::stored;
  bool with_failures = false;  // Only the page shows them.
  int page_frames = 1500;
};

// For comparing the complexity of datasets.
struct SurveyOptions {
  std::string table;
  double frame_rate = 0;  // Of folders of frames, which are read only if it is set.
};

OptionTable report_options(ReportOptions& options);
OptionTable survey_options(SurveyOptions& options);

std::string to_json(const Report& report);
std::string to_markdown(const Report& report);
// Tables for a document that uses the booktabs and adjustbox packages.
std::string to_latex(const Report& report);
std::string to_html(const Report& report);
// The first table, with those of the same name in later sections.
std::string to_csv(const Report& report);

// A report's file, in the form that its extension names.
class ReportFile {
 public:
  // Throws ErrorCode::usage for an extension other than .html, .md, .csv, .tex and .json.
  explicit ReportFile(std::filesystem::path path);

  bool is_page() const { return form_ == to_html; }
  const std::filesystem::path& path() const { return path_; }
  std::string text_of(const Report& report) const { return form_(report); }
  void save(const Report& report) const;

 private:
  std::filesystem::path path_;
  std::string (*form_)(const Report&) = nullptr;
};

}  // namespace vidask
