#include "curate/work_file.h"

#include "base/disk_error.h"

namespace vidask::curate {
namespace {

// The database speaks of the store, which can be thrown away and made again. Other errors pass unchanged.
void reworded(const std::function<void()>& work) try { work(); } catch (const Error& error) {
  constexpr std::string_view store = "the store ";
  std::string message = error.what();
  const std::size_t place = message.find(store);
  if (place == std::string::npos || error.code() == ErrorCode::usage) throw;
  message.replace(place, store.size(), "the project file ");
  for (const char* advice : {"; move its folder away", "; choose another folder"}) {
    message = message.substr(0, message.find(advice));
  }
  if (dynamic_cast<const DiskError*>(&error) != nullptr) throw DiskError(error.code(), message);
  throw Error(error.code(), message);
}

}  // namespace

WorkFile::WorkFile(const fs::path& file, std::span<const std::string_view> migrations) {
  reworded([&] { database_.emplace(file, migrations); });
  run("PRAGMA synchronous = FULL");
}

void WorkFile::run(const char* sql, store::Values values, const std::function<void(const store::Row&)>& on_row) {
  const std::lock_guard lock(mutex_);
  reworded([&] { database_->run(sql, values, on_row); });
}

std::int64_t WorkFile::integer(const char* sql, store::Values values) {
  std::int64_t result = 0;
  run(sql, values, [&](const store::Row& row) { result = row.integer(0); });
  return result;
}

void WorkFile::transaction(const std::function<void()>& work) {
  const std::lock_guard lock(mutex_);
  if (in_transaction_) return work();
  in_transaction_ = true;
  const std::unique_ptr<bool, void (*)(bool*)> reset(&in_transaction_, [](bool* flag) { *flag = false; });
  reworded([&] { database_->transaction(work); });
}

}  // namespace vidask::curate
