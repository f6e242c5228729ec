#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "curate/work_file.h"
#include "vidask/project.h"

namespace vidask::curate {

// Reads and writes a project's records, and applies none of its rules. Thread-safe.
class ProjectFile : public WorkFile {
 public:
  static constexpr const char* name = "project.db";

  explicit ProjectFile(const fs::path& folder);

  const fs::path& folder() const { return folder_; }

  // Those from `first` to `last`.
  std::vector<ProjectVideo> videos(RecordId first, RecordId last);
  ProjectVideo video(RecordId id);
  RecordId insert(const ProjectVideo& video);
  void save(const ProjectVideo& video);
  void relocate(RecordId video, const fs::path& file);

  std::vector<Item> items(const ItemQuery& query);
  Item item(RecordId id);
  void save(const Item& item);

  // Each saves the record as its next revision, and adds that to its history.
  void commit(ProjectVideo& video, const Author& by, const std::string& action, const std::string& note = "");
  void commit(Item& item, const Author& by, const std::string& action, const std::string& note = "");
  // `kind` is "video" or "item".
  void log(const char* kind, RecordId id, const Change& change);
  std::vector<Change> history(const char* kind, RecordId id);

  // Of a record's revision.
  Author author_of(const char* kind, RecordId id, int revision);

  // For what a model found out about `seen`. Calls `write` with the item as it is now, in a transaction, unless it has
  // been revised meanwhile.
  bool if_unchanged(const Item& seen, const std::function<void(Item&)>& write);

 private:
  fs::path folder_;
};

}  // namespace vidask::curate
