#include "curate/work_file.h"

namespace vidask::curate {

WorkFile::WorkFile(const fs::path& file, std::span<const std::string_view> migrations)
    : database_(file, migrations, store::Database::Contents::peoples_work) {}

void WorkFile::run(const char* sql, store::Values values, const std::function<void(const store::Row&)>& on_row) {
  const std::lock_guard lock(mutex_);
  database_.run(sql, values, on_row);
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
  database_.transaction(work);
}

}  // namespace vidask::curate
