#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vidask/error.h"
#include "vidask/evaluation.h"
#include "vidask/observer.h"
#include "vidask/options.h"
#include "vidask/results.h"
#include "vidask/search.h"

namespace vidask {

// Each is defined in the header of its feature.
struct Summary;
struct SummaryOptions;
struct Table;
struct TableOptions;
struct TableQuestion;
struct Report;
struct ReportOptions;
struct SurveyOptions;
struct Overview;
struct TimelineExportOptions;
struct ExportedTimelines;
struct ImportedTimelines;
struct OwnModel;
struct EmbeddingOptions;
struct Embeddings;
class Project;
struct StepResult;
struct FilterOptions;
struct DraftOptions;
struct WritingOptions;
struct QuestionSource;
struct StatisticsOptions;
struct PublishOptions;
struct Published;

std::string_view version();

// Owns the threads, the store and the loaded models, and starts each only when a call needs it. For one thread at a
// time; several engines, in any processes, may share a store.
//
// Calls throw Error. In those that take `paths`, a folder stands for the videos under it, and a bad file fails alone.
// ask, index and search also take an http or https URL, which yt-dlp downloads into the store's folder once.
class Engine {
 public:
  using Path = std::filesystem::path;
  using TextSink = std::function<void(std::string_view)>;

  explicit Engine(EngineOptions options = {});
  Engine(Engine&&) noexcept;
  ~Engine();

  // Gives the name, own:LABEL, that stands for the model in this engine's options. It replaces one of the same label.
  std::string add_model(const std::string& label, const OwnModel& model);

  // Indexes the video first, as far as that has not been done, or makes a coarse pass if that would take long. Of a
  // folder, it reads the videos that match the question. `on_text` gets the words of a free-form answer as they are
  // written, on any thread.
  AskResult ask(const Path& video, const Question& question, const AskOptions& options = {},
                const Observer& observer = {}, const TextSink& on_text = {});
  // Does ahead of the first question what may fail: checks the options, opens the video and loads the model.
  void prepare_to_ask(const Path& video, const AskOptions& options = {}, const Observer& observer = {});
  Summary summarize(const Path& video, const SummaryOptions& options, const Observer& observer = {});
  Table table(const std::vector<Path>& paths, const std::vector<TableQuestion>& questions, const TableOptions& options,
              const Observer& observer = {});
  std::vector<IndexedVideo> index(const std::vector<Path>& paths, const Settings& settings = {},
                                  const Observer& observer = {}, const Shard& shard = {});

  // With no paths, the whole store. Otherwise it first indexes what is missing.
  SearchResult search(const std::string& query, const std::vector<Path>& paths = {}, const SearchOptions& options = {},
                      const Observer& observer = {});
  // Sets each moment's `clip`. False, after a warning, if any could not be saved. With no moments it only makes the
  // folder, which shows before long work whether it can be written to.
  bool save_clips(std::span<Evidence> moments, const ClipOptions& options, const Observer& observer = {});

  // Each computes one track and no more.
  TrackResult captions(const Path& video, const Settings& settings = {}, const Observer& observer = {});
  std::vector<TrackResult> captions_of_all(const std::vector<Path>& paths, const Settings& settings = {},
                                           const Observer& observer = {});
  TrackResult screen_text(const Path& video, const Settings& settings = {}, const Observer& observer = {});
  TrackResult transcribe(const Path& video, const Settings& settings = {}, const Observer& observer = {});
  TrackResult shots(const Path& video, const Observer& observer = {});

  // Computes what is missing. The other gives nothing unless the video has been indexed, and computes nothing.
  Overview overview(const Path& video, const Settings& settings = {}, const Observer& observer = {});
  std::optional<Overview> stored_overview(const Path& video, const Settings& settings = {});
  // Tells the store which of these files hold a video that it has lost track of, as after a move, and gives those. Each
  // comes with its duration, and is read only if that is a lost video's.
  std::vector<Path> recognise_moved(const std::map<Path, double>& durations, const Observer& observer = {});

  FramesResult frames(const Path& video, const FrameOptions& options, const Observer& observer = {});
  Embeddings embeddings(const Path& video, const EmbeddingOptions& options, const Observer& observer = {});
  std::vector<VideoComplexity> complexity(const std::vector<Path>& paths, const ComplexityOptions& options = {},
                                          const Observer& observer = {}, const Shard& shard = {});

  // Runs a benchmark, or resumes it. `questions` is a file, a folder or hf:OWNER/NAME.
  EvalResult evaluate(const std::string& questions, const EvalOptions& options, const Observer& observer = {});
  // See report.h. Each folder is a dataset, and the files among `paths` are one more.
  Report survey(const std::vector<Path>& paths, const ComplexityOptions& measuring, const SurveyOptions& options,
                const Observer& observer = {});
  // Each of `runs` is the folder of a run or of a sweep.
  Report report(const std::vector<Path>& runs, const ReportOptions& options, const Observer& observer = {});

  // The steps of building a benchmark that need models; see curation.h.
  StepResult filter_videos(Project& project, const FilterOptions& options, const Observer& observer = {});
  StepResult draft_questions(Project& project, const DraftOptions& options, const Observer& observer = {});
  StepResult write_options(Project& project, const WritingOptions& options, const Observer& observer = {});
  StepResult review_items(Project& project, const WritingOptions& options, const Observer& observer = {});
  // See publishing.h.
  Report statistics(const QuestionSource& source, const StatisticsOptions& options, const Observer& observer = {});
  Published publish(const QuestionSource& source, const PublishOptions& options, const Observer& observer = {});

  std::vector<StoredVideo> list();
  // Forgets what is stored about these videos, which need not exist any more. Only files that were downloaded are
  // deleted.
  std::vector<Outcome> remove(const std::vector<Path>& paths, const Observer& observer = {});
  // Writes what is stored about these videos, or with no paths about all, to one file. Computes nothing.
  ExportedTimelines export_timelines(const std::vector<Path>& paths, const TimelineExportOptions& options,
                                     const Observer& observer = {});
  // Adds what such files hold and the store lacks, one whole video at a time.
  ImportedTimelines import_timelines(const std::vector<Path>& files, const Observer& observer = {});

  // Makes the store if there is none.
  Path store_folder();
  Diagnosis doctor();

 private:
  AskResult ask_folder(const Path& folder, const Question& question, const AskOptions& options,
                       const Observer& observer, const TextSink& on_text);

  class State;
  std::unique_ptr<State> state_;
};

// The files of pictures or sound under a folder, at any depth, and the folders there that cannot be read.
std::vector<std::filesystem::path> find_media(const std::filesystem::path& folder, const Observer& observer = {});

// Every preset, then the other models that have been used. Makes no request.
std::vector<ModelInfo> list_models();
// With no names, the default models.
std::vector<ModelInfo> fetch_models(std::vector<std::string> names, const Observer& observer = {});
// Deletes the download and the packed weights. A model that is a folder loses only the latter.
RemovedModel remove_model(const std::string& name);

}  // namespace vidask
