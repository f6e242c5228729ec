#include "store/store.h"

namespace vidask::store {

void Store::add_reply(std::string_view key, std::string_view subject, std::string_view reply) {
  if (is_dry_run_) return void(placeholder_replies_.emplace(key, reply));
  constexpr std::int64_t row_bytes = 200;  // The key twice, and SQLite's own share.
  const std::int64_t size = row_bytes + std::ssize(subject) + std::ssize(reply);
  database_.transaction([&] {
    const std::int64_t end = database_.integer("SELECT max(end) FROM replies") + size;
    database_.run("REPLACE INTO replies VALUES (?, ?, ?, ?)", {end, key, subject, reply});
    database_.run("DELETE FROM replies WHERE end <= ?", {end - reply_cache_bytes_});
  });
}

std::optional<std::string> Store::reply(std::string_view key) {
  if (const auto held = placeholder_replies_.find(key); held != placeholder_replies_.end()) return held->second;
  std::optional<std::string> reply;
  database_.run("SELECT reply FROM replies WHERE key = ?", {key}, [&](const Row& row) { reply = row.text(0); });
  return reply;
}

}  // namespace vidask::store
