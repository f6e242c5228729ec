#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "answer/gather.h"
#include "eval/datasets/video_finder.h"
#include "timeline/caption_file.h"
#include "vidask/evaluation.h"

namespace vidask::eval {

// Where a question's material comes from. Questions with equal sources share it.
struct Source {
  fs::path video;                                   // Empty when none was found; it may not be needed.
  const timeline::CaptionFile* captions = nullptr;  // When set, they stand in for the video's picture.
  std::string captions_id;
  fs::path subtitles;  // The dataset's own.
  double subtitle_start = 0;
  std::optional<std::pair<double, double>> range;
  double duration = 0;
  double frame_rate = 0;

  auto operator<=>(const Source&) const = default;
};

// The cues of the source's subtitle file, within its range.
std::vector<Segment> subtitles_of(const Item& item, const Source& source);

// A dataset with its videos, subtitles and caption files. Each is read once for all the runs of a sweep.
class Benchmark {
 public:
  Benchmark(std::string its_name, const EvalOptions& options, const Observer& observer);

  // Throws if something that the options need is absent or cannot be read. Runs no model.
  Source locate(const Item& item, const RunOptions& options);
  // Whether material_of() may have to write captions.
  static bool needs_captioner(const RunOptions& options);
  answer::Gathered material_of(const Item& item, const Source& source, timeline::Context context,
                               const AnswerOptions& options);

  const Dataset& examples_in(const fs::path& file);
  // Empty when the options use no caption file.
  std::string captions_hash(const RunOptions& options);

  const std::string name;
  const Dataset dataset;

 private:
  struct Captions {
    std::unique_ptr<timeline::CaptionFile> file;
    std::string hash;
    bool is_by_question = false;  // As summaries that were written for a question are.
  };
  struct Probe {
    double duration = 0;
    double frame_rate = 0;
    std::optional<Error> error;
  };

  const Captions& captions_of(const CaptionSource& source);
  void locate_captions(const Item& item, const CaptionSource& from, Source& source);
  void locate_video(const Item& item, Source& source);
  const VideoFinder& finder();
  std::vector<models::Embedding> meanings_of(std::span<const std::string> texts, const timeline::Context& context);

  fs::path videos_;
  Observer observer_;
  std::optional<VideoFinder> finder_;
  std::map<fs::path, Probe> probes_;
  std::set<fs::path> sound_subtitles_;
  std::map<std::tuple<fs::path, double, fs::path>, Captions> captions_;
  std::map<fs::path, Dataset> examples_;
  // Of published captions, which have no place in the store, by the encoder's name and the text.
  std::map<std::pair<std::string, std::string>, models::Embedding> meanings_;
};

}  // namespace vidask::eval
