#include "api/shards.h"

#include <charconv>

#include "api/option_makers.h"
#include "base/error.h"
#include "base/formatted.h"
#include "base/listing.h"
#include "eval/runs/dealing.h"
#include "library/downloads.h"
#include "media/probe.h"
#include "timeline/fail_alone.h"
#include "vidask/sharing.h"

namespace vidask {
namespace {

void check_shard(const Shard& shard, std::string_view as_typed) {
  if (shard.number >= 1 && shard.number <= shard.count && shard.count <= eval::most_shards) return;
  fail(ErrorCode::usage, "--shard takes I/N, such as 2/8, with I up to N and N up to {}, not '{}'", eval::most_shards,
       as_typed);
}

// -1 for anything else.
int whole_number(std::string_view text) {
  int number = -1;
  return std::from_chars(text.begin(), text.end(), number).ptr == text.end() ? number : -1;
}

Shard shard_from(std::string_view text) {
  const std::size_t slash = text.find('/');
  Shard shard{whole_number(text.substr(0, slash)), slash == text.npos ? -1 : whole_number(text.substr(slash + 1))};
  // Some job arrays count from 0 and some from 1, and either then covers every shard.
  if (shard.number == 0) shard.number = shard.count;
  check_shard(shard, text);
  return shard;
}

std::vector<fs::path> paths_of(const std::vector<api::Input>& inputs) {
  std::vector<fs::path> paths;
  paths.reserve(inputs.size());
  for (const api::Input& input : inputs) paths.push_back(input.path);
  return paths;
}

}  // namespace

OptionTable shard_options(Shard& shard) {
  const auto set = [&shard](std::span<const std::string> texts) {
    if (texts.size() != 1) fail(ErrorCode::usage, "--shard takes one value");
    shard = shard_from(texts.front());
  };
  return {{.name = "shard",
           .help = "I/N: take only share I of N of the videos, for a job array; 0/N is N/N",
           .set = set,
           .check = [&shard] { check_shard(shard, eval::text_of(shard)); }}};
}

std::vector<api::Input> api::share_of(std::vector<Input> inputs, const Shard& shard, const Observer& observer) {
  check_ranges(shard, shard_options);
  if (shard.count == 1) return inputs;
  const std::size_t others = std::erase_if(inputs, [&](const Input& input) {
    const fs::path name = library::is_url(input.path) ? input.path : input.path.filename();
    return !eval::is_dealt_to(shard, formatted("{}/{}", name.string(), size_or_zero(input.path)));
  });
  if (inputs.empty())
    observer.warn(formatted("nothing falls to shard {}, out of {}", eval::text_of(shard), counted(others, "file")));
  return inputs;
}

std::vector<fs::path> inputs_of_index(const std::vector<fs::path>& paths, const Observer& observer) {
  return paths_of(api::find_inputs(paths, api::has_media_extension, observer));
}

std::vector<fs::path> inputs_of_complexity(const std::vector<fs::path>& paths, const Observer& observer) {
  return paths_of(api::find_inputs(paths, media::has_video_extension, observer));
}

double duration_of(const fs::path& video, const Observer& observer) {
  double seconds = 0;
  timeline::fail_alone([&] { seconds = media::probe(video, observer).duration; });
  return seconds;
}

}  // namespace vidask
