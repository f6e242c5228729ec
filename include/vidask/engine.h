#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "vidask/error.h"
#include "vidask/observer.h"
#include "vidask/options.h"
#include "vidask/results.h"

namespace vidask {

std::string_view version();

// Owns the threads, the store and the loaded models, and starts each only when a call needs it. For one thread at a
// time; several engines, in any processes, may share a store.
//
// Calls throw Error. In those that take `paths`, a folder stands for the videos under it, and a bad file fails alone.
class Engine {
 public:
  using Path = std::filesystem::path;

  explicit Engine(EngineOptions options = {});
  Engine(Engine&&) noexcept;
  ~Engine();

  // Indexes the video first, as far as that has not been done.
  AskResult ask(const Path& video, const Question& question, const AskOptions& options = {},
                const Observer& observer = {});
  std::vector<IndexedVideo> index(const std::vector<Path>& paths, const Settings& settings = {},
                                  const Observer& observer = {});

  // Each computes one track and no more.
  TrackResult captions(const Path& video, const Settings& settings = {}, const Observer& observer = {});
  TrackResult transcribe(const Path& video, const Settings& settings = {}, const Observer& observer = {});
  TrackResult shots(const Path& video, const Observer& observer = {});

  FramesResult frames(const Path& video, const FrameOptions& options, const Observer& observer = {});
  std::vector<VideoComplexity> complexity(const std::vector<Path>& paths, const ComplexityOptions& options = {},
                                          const Observer& observer = {});

  std::vector<StoredVideo> list();
  // Forgets what is stored about these videos, which need not exist any more. Their files are not touched.
  std::vector<Outcome> remove(const std::vector<Path>& paths, const Observer& observer = {});

  Diagnosis doctor();

 private:
  class State;
  std::unique_ptr<State> state_;
};

// Every preset, then the other models that have been used. Makes no request.
std::vector<ModelInfo> list_models();
// With no names, the default models.
std::vector<ModelInfo> fetch_models(std::vector<std::string> names, const Observer& observer = {});
// Deletes the download and the packed weights. A model that is a folder loses only the latter.
RemovedModel remove_model(const std::string& name);

}  // namespace vidask
