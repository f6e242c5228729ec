#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "vidask/observer.h"

namespace vidask::models {

enum class Role { chat, frame_encoder, transcriber, text_encoder };

// "chat", "frames", "speech" or "text".
std::string_view role_name(Role role);
// The preset that is used when no model is named.
std::string default_model(Role role);

// The files of one model, in a folder or on the Hugging Face hub. Cheap to copy, and safe to use from several threads.
class Checkpoint {
 public:
  // As it was given to open_checkpoint().
  const std::string& name() const { return name_; }
  // OWNER/REPO@COMMIT, or for a folder a fingerprint that changes when its files do.
  const std::string& identity() const { return identity_; }

  // Downloads the file if it is missing. Nullopt when the model has no such file.
  std::optional<fs::path> find(std::string_view file_name) const;
  // As find(), but throws ErrorCode::not_found.
  fs::path file(std::string_view file_name) const;
  // model.safetensors, or the shards that model.safetensors.index.json lists.
  std::vector<fs::path> weight_files() const;

 private:
  friend Checkpoint open_checkpoint(const std::string& name, const Observer& observer);
  Checkpoint() = default;

  std::string name_;
  std::string identity_;
  std::function<std::optional<fs::path>(const std::string&)> find_;
};

// `name` is a preset, hf:OWNER/REPO[@REVISION] or a folder. Opening a preset reads no file and makes no request.
// The checkpoint keeps a copy of `observer`, to report downloads.
Checkpoint open_checkpoint(const std::string& name, const Observer& observer);

// Where the packed weights of a checkpoint belong, under cache_folder(). It is not created.
fs::path packed_folder(std::string_view identity);

struct CatalogEntry {
  std::string name;          // What open_checkpoint() takes.
  std::string identity;      // As Checkpoint::identity().
  std::optional<Role> role;  // Known for presets only.
  bool is_default = false;
  bool is_present = false;        // Loads without a download.
  std::uint64_t total_bytes = 0;  // Of a preset's whole download; 0 for other models.
  std::uint64_t downloaded_bytes = 0;
  std::uint64_t packed_bytes = 0;
};

// Every preset, then the other models that vidask has loaded or fetched. Makes no request.
std::vector<CatalogEntry> list_models();

// Downloads every file that loading the model may need, so that it then loads offline.
CatalogEntry fetch_model(const std::string& name, const Observer& observer);

// Deletes the model's packed weights and its files in the hub's cache, and returns the bytes freed. A model that is a
// folder loses only its packed weights. Makes no request.
std::uint64_t remove_model(const std::string& name);

}  // namespace vidask::models
