#pragma once

#include <atomic>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "vidask/observer.h"
#include "vidask/options.h"
#include "vidask/types.h"

namespace vidask::timeline {

struct ImportedCaptions {
  double duration = 0;            // 0 for a summary whose length no file gives.
  std::vector<Segment> captions;  // In order of time, each one line. Never empty.
  bool is_summary = false;        // Then the one caption is a text about the whole video.
};

// Captions by video id. A file of one video has its name as its id, less the extension and a final "_cap".
// In a file of summaries of the NExT datasets, the ids are those of questions.
class CaptionFile {
 public:
  // Reads a file of many videos whole. A folder's files are read when they are asked for.
  explicit CaptionFile(CaptionSource source, Observer observer = {});

  // Sorted.
  std::vector<std::string> ids() const;
  bool has(std::string_view id) const { return videos_.contains(id); }
  // Throws ErrorCode::not_found for an unknown id, and bad_input for a video with no captions. Thread-safe.
  ImportedCaptions of(std::string_view id) const;

  // The id for a name that a user or a dataset gives: the name itself, or that of the file without its folder or its
  // extension. Nothing if there is no such video.
  std::optional<std::string> id_for(const fs::path& video) const;
  // True for a file that names no video, so that its captions may be any video's.
  bool is_of_one_video() const { return is_of_one_video_; }

 private:
  // As lean as the file: a file of many videos may be hundreds of megabytes.
  struct Entry {
    std::string lines;  // A line for each step of the grid, which is empty where there is no caption. Or a summary.
    bool is_summary = false;
    bool has_uneven_keys = false;
    std::vector<Segment> timed;   // From a file that has times.
    std::vector<fs::path> files;  // In a folder: those that have this id.
  };
  class Reader;

  void list_folder();
  void read_durations();
  ImportedCaptions timed(std::string_view id, const Entry& entry) const;
  void warn_once(const std::string& message) const;

  CaptionSource source_;
  Observer observer_;
  std::map<std::string, Entry, std::less<>> videos_;
  std::map<std::string, double, std::less<>> durations_;
  bool is_of_one_video_ = false;
  mutable std::atomic<bool> warned_ = false;
};

// The id under which a video's captions are written and looked up.
std::string caption_id(const fs::path& video);

// A caption for each 1 / fps seconds from 0, as LLoVi's layout implies: the one that overlaps that step most, or an
// empty one if none does.
std::vector<std::string> on_grid(const std::vector<Segment>& captions, double fps);

}  // namespace vidask::timeline
