#pragma once

#include <fstream>
#include <optional>

#include "store/portable.h"

// A file of portable timelines. Only one video's is in memory at a time.
namespace vidask::timeline {

// Takes timelines from `next` until it gives none. Replaces no file but an earlier one of timelines, and that only once
// the new one is whole.
void write_timelines(const fs::path& file, const std::function<std::optional<store::PortableTimeline>()>& next);

class TimelineReader {
 public:
  // Throws for a file of another kind, or of a later format.
  explicit TimelineReader(const fs::path& file);

  // Moves to the next video; false at the end. Throws ErrorCode::bad_input if the rest of the file is lost.
  bool advance();
  // Throws ErrorCode::bad_input if this one is damaged or unsound, which need not hold for the next.
  store::PortableTimeline timeline() const;

  // Of the current video, from 1.
  std::int64_t number() const { return number_; }
  std::uint64_t bytes_read() const { return bytes_read_; }

 private:
  std::string next_line();

  fs::path file_;
  std::ifstream in_;
  std::uint64_t size_;
  std::uint64_t bytes_read_ = 0;
  std::int64_t number_ = 0;
  std::string checksum_;
  std::string bytes_;
};

}  // namespace vidask::timeline
