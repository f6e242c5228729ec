#include "cli/views.h"

#include <algorithm>
#include <format>

#include "cli/text.h"
#include "vidask/engine.h"
#include "vidask/export.h"

namespace vidask::cli {
namespace {

std::string span_text(double start, double end) { return clock_time(start, 1) + "-" + clock_time(end, 1); }

std::string flowed(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  return text;
}

std::string joined(const std::vector<std::string>& items, const char* separator) {
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "" : separator) + item;
  return text;
}

std::string presence(const ModelInfo& model) {
  if (model.is_present) return "present";
  return model.downloaded_bytes > 0 ? "incomplete" : "not downloaded";
}

}  // namespace

std::string to_text(const AskResult& result) {
  const Answer& answer = result.answer;
  std::string text = answer.text + (answer.cut_short ? "..." : "") + '\n';
  if (answer.choice) {
    text = std::format("{:c}. {} ({:.0f}%)\n", 'A' + *answer.choice, answer.text,
                       100 * answer.option_probabilities.at(*answer.choice));
  }
  std::vector<Row> rows;
  rows.reserve(answer.evidence.size());
  for (const Evidence& evidence : answer.evidence) {
    rows.push_back(
        {span_text(evidence.start, evidence.end), std::string(name_of(evidence.source)), flowed(evidence.text)});
  }
  return rows.empty() ? text : text + "\nEvidence:\n" + table(rows, "  ");
}

std::string to_text(const std::vector<IndexedVideo>& videos) {
  std::vector<Row> rows = {{"STATUS", "LENGTH", "CAPTIONS", "SPEECH", "TOOK", "PATH"}};
  for (const IndexedVideo& video : videos) {
    Row row = {"failed", "-", "-", "-", "-"};
    if (video.outcome.status != Status::failed) {
      row = {std::string(name_of(video.outcome.status)), clock_time(video.duration), std::to_string(video.captions),
             std::to_string(video.speech_segments), std::format("{:.1f} s", video.timings.back().second)};
    }
    row.push_back(video.outcome.path);
    rows.push_back(std::move(row));
  }
  return table(rows);
}

std::string to_text(const TrackResult& track) {
  std::vector<Row> rows;
  rows.reserve(track.segments.size());
  for (const Segment& segment : track.segments) {
    rows.push_back({span_text(segment.start, segment.end), flowed(segment.text)});
  }
  return table(rows);
}

std::string to_text(const FramesResult& result) {
  std::vector<Row> rows;
  rows.reserve(result.frames.size());
  for (const SavedFrame& frame : result.frames) rows.push_back({clock_time(frame.time, 3), frame.path});
  return table(rows);
}

std::string to_text(const std::vector<VideoComplexity>& videos) {
  std::vector<Row> rows = {{"V_CPX", "D_CPX", "WINDOW", "FRAMES", "PATH"}};
  for (const VideoComplexity& video : videos) {
    if (video.windows.empty()) rows.push_back({"failed", "-", "-", "-", video.outcome.path});
    for (const VideoComplexity::AtWindow& at : video.windows) {
      rows.push_back({std::format("{:.2f}", at.complexity), std::format("{:.2f}", at.complexity_duration),
                      std::to_string(at.window), std::to_string(video.frames), video.outcome.path});
    }
  }
  return table(rows);
}

std::string to_text(const std::vector<StoredVideo>& videos) {
  if (videos.empty()) return "Nothing is stored yet.\n";
  std::vector<Row> rows = {{"LENGTH", "CAPTIONS", "SPEECH", "CACHED", "PATH"}};
  for (const StoredVideo& video : videos) {
    rows.push_back({clock_time(video.duration), std::to_string(video.captions), std::to_string(video.speech_segments),
                    byte_size(video.image_bytes), video.path.string() + (video.file_exists ? "" : " (gone)")});
  }
  return table(rows);
}

std::string to_text(const std::vector<Outcome>& removed) {
  std::string text;
  for (const Outcome& video : removed) {
    if (video.status == Status::ok) text += std::format("Forgot {}\n", printable(video.path.string()));
  }
  return text;
}

std::string to_text(const std::vector<ModelInfo>& models) {
  std::vector<Row> rows = {{"NAME", "ROLE", "STATE", "SIZE", "PACKED"}};
  for (const ModelInfo& model : models) {
    rows.push_back({model.name, model.role + (model.is_default ? " (default)" : ""), presence(model),
                    byte_size(std::max(model.total_bytes, model.downloaded_bytes)),
                    model.packed_bytes > 0 ? byte_size(model.packed_bytes) : "-"});
  }
  return table(rows);
}

std::string to_text(const RemovedModel& model) {
  return std::format("Removed {}, which frees {}\n", printable(model.name), byte_size(model.freed_bytes));
}

std::string to_text(const Diagnosis& diagnosis) {
  std::string text = table({{"Version", std::string(version())},
                            {"CPU", diagnosis.cpu},
                            {"Features", joined(diagnosis.cpu_features, " ")},
                            {"Threads", std::to_string(diagnosis.threads)},
                            {"Vector code", diagnosis.vector_target},
                            {"Integer products", diagnosis.integer_product},
                            {"Float products", diagnosis.float_product},
                            {"Store", diagnosis.store},
                            {"Cache", diagnosis.cache}}) +
                     '\n' + to_text(diagnosis.default_models) + '\n';
  if (!std::ranges::all_of(diagnosis.default_models, &ModelInfo::is_present)) {
    text += "A missing model is downloaded when it is first needed, or now by 'vidask models fetch'.\n";
  }
  for (const std::string& problem : diagnosis.problems) text += std::format("Problem: {}\n", printable(problem));
  return diagnosis.problems.empty() ? text + "No problems found.\n" : text;
}

std::string to_text(const Skipped& unseen) {
  constexpr std::size_t most_listed = 5;
  std::vector<std::string> spans;
  for (const TimeSpan& span : unseen.spans) {
    spans.push_back(spans.size() < most_listed ? span_text(span.start, span.end) : "... (--json lists all)");
    if (spans.size() > most_listed) break;
  }
  return std::format("the budget left moments unseen ({}, with {} whole shots): {}", unseen.moments, unseen.shots,
                     joined(spans, ", "));
}

}  // namespace vidask::cli
