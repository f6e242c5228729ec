#pragma once

#include <mutex>

#include "store/database.h"

namespace vidask::curate {

// A SQLite file of people's work. Thread-safe.
class WorkFile {
 public:
  // `migrations[i]` takes the file from format version i to i + 1. A file of a later version is refused.
  WorkFile(const fs::path& file, std::span<const std::string_view> migrations);

  void run(const char* sql, store::Values values = {}, const std::function<void(const store::Row&)>& on_row = {});
  // The first column of the last row, or 0 when there is none.
  std::int64_t integer(const char* sql, store::Values values = {});
  // No other thread or process writes meanwhile, and nothing is kept if `work` throws. Inside another, it is a part of
  // that one.
  void transaction(const std::function<void()>& work);

 private:
  std::recursive_mutex mutex_;
  store::Database database_;
  bool in_transaction_ = false;
};

}  // namespace vidask::curate
