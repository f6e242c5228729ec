#include "timeline/portable/timeline_file.h"

#include <sstream>

#include "base/error.h"
#include "formats/hash.h"
#include "timeline/portable/encoding.h"
#include "timeline/portable/soundness.h"

namespace vidask::timeline {
namespace {

constexpr std::string_view title = "vidask timelines ";
constexpr std::string_view format = "1";
constexpr std::uint64_t most_bytes_of_video = 4'000'000'000;

// Empty if the line is too long to be one of ours, or has no end.
std::string short_line(std::istream& in) {
  std::array<char, 80> line{};
  return in.getline(line.data(), line.size()).good() ? std::string(line.data(), in.gcount() - 1) : "";
}

void check_may_replace(const fs::path& file) {
  std::error_code absent;
  if (!fs::exists(file, absent)) return;
  if (fs::is_regular_file(file, absent)) {
    std::ifstream in(file, std::ios::binary);
    if (size_or_zero(file) == 0 || short_line(in).starts_with(title)) return;
  }
  fail(ErrorCode::usage, "{} is there already, and is not a file of timelines; give --out another name", file.string());
}

}  // namespace

void write_timelines(const fs::path& file, const std::function<std::optional<store::PortableTimeline>()>& next) {
  check_may_replace(file);
  replace_file(file, [&](std::ostream& out) {
    out << title << format << '\n';
    std::int64_t count = 0;
    for (std::optional<store::PortableTimeline> timeline; (timeline = next()); ++count) {
      const std::string bytes = encode(*timeline);
      if (bytes.size() > most_bytes_of_video) {
        fail(ErrorCode::limit, "the timeline of {} has {} bytes; the limit is {}", timeline->path, bytes.size(),
             most_bytes_of_video);
      }
      out << "video " << std::to_string(bytes.size()) << ' ' << fingerprint(bytes) << '\n' << bytes;
    }
    out << "end " << std::to_string(count) << '\n';
  });
}

TimelineReader::TimelineReader(const fs::path& file) : file_(file), size_(size_or_zero(file)) {
  std::error_code absent;
  if (!fs::exists(file, absent)) fail(ErrorCode::not_found, "there is no file {}", file.string());
  if (!fs::is_regular_file(file, absent)) fail(ErrorCode::unsupported, "{} is not a regular file", file.string());
  in_.open(file, std::ios::binary);
  if (!in_) fail(ErrorCode::io, "cannot read {}: {}", file.string(), std::generic_category().message(errno));
  const std::string line = next_line();
  const std::string found = line.starts_with(title) ? line.substr(title.size()) : "";
  if (found.empty() || found.find_first_not_of("0123456789") != found.npos) {
    fail(ErrorCode::bad_input, "{} is not a file of timelines as 'vidask export --out' writes it", file.string());
  }
  if (found != format) {
    fail(ErrorCode::unsupported, "{} has format {}, from a newer vidask; this one reads format {}", file.string(),
         found, format);
  }
}

std::string TimelineReader::next_line() {
  std::string line = short_line(in_);
  bytes_read_ += in_.gcount();
  return line;
}

bool TimelineReader::advance() {
  const auto fail_as = [&](std::string_view fault) {
    fail(ErrorCode::bad_input, "{} {} after {} of its videos", file_.string(), fault, number_);
  };
  const std::string line = next_line();
  if (line == "end " + std::to_string(number_)) {
    if (bytes_read_ < size_) fail_as("goes on past its end,");
    return false;
  }
  if (in_.eof()) fail_as("is cut short");

  std::istringstream words(line);
  std::string word;
  std::uint64_t size = 0;
  if (!(words >> word >> size >> checksum_) || word != "video" || size > most_bytes_of_video) fail_as("is damaged");
  if (bytes_read_ + size > size_) fail_as("is cut short");
  bytes_.resize(size);
  if (!in_.read(bytes_.data(), std::ssize(bytes_))) fail_as("cannot be read");
  bytes_read_ += size;
  ++number_;
  return true;
}

store::PortableTimeline TimelineReader::timeline() const {
  if (fingerprint(bytes_) != checksum_) fail(ErrorCode::bad_input, "it is damaged");
  store::PortableTimeline timeline = decode(bytes_);
  check_soundness(timeline);
  return timeline;
}

}  // namespace vidask::timeline
