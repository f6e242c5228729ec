#include "api/sweep.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "api/option_makers.h"
#include "api/service_options.h"
#include "base/error.h"
#include "base/listing.h"
#include "base/text.h"
#include "formats/hash.h"
#include "vidask/caption_files.h"
#include "vidask/engine.h"

namespace vidask {
namespace {

using Texts = std::span<const std::string>;

OptionTable run_options(RunOptions& options) {
  return caption_source_options(options.ask.captions) +
         OptionTable{
             api::integer("limit", "Ask a sample of this many questions, drawn with --seed", options.limit,
                          {1, 1e9, true}),
             api::flag("shuffle-options", "Show each question's options in an order drawn with --seed",
                       options.shuffle_options),
             api::chat_model("judge", "A model that rates the free-form answers which match no reference",
                             options.judge),
         } +
         ask_options(options.ask);
}

Option option_named(const std::string& name, RunOptions& options) {
  const OptionTable table = run_options(options);
  const auto found = std::ranges::find(table, name, &Option::name);
  if (found == table.end()) fail(ErrorCode::usage, "there is no option --{} to sweep", name);
  return *found;
}

// A comma parts values, unless it is in a prompt or in the name of a file that exists.
std::vector<std::string> values_in(Texts texts, const Option& option) {
  std::vector<std::string> values;
  for (const std::string& text : texts) {
    std::error_code absent;
    const bool may_be_path = option.type == Option::Type::text || option.type == Option::Type::path;
    if (text.empty() || option.name == "caption-prompt" || (may_be_path && fs::exists(text, absent))) {
      values.push_back(text);
      continue;
    }
    for (const auto part : std::views::split(text, ','))
      values.push_back(trimmed(std::string_view(part.begin(), part.end())));
  }
  return values;
}

Option sweepable(Option option, std::vector<SweptOption>& sweep) {
  if (option.is_list) return option;
  option.is_list = option.type != Option::Type::flag;
  option.set = [plain = option, &sweep](Texts texts) {
    const std::vector<std::string> values = values_in(texts, plain);
    // A single value joins a sweep that has begun, since it overrides what a swept --preset or --model sets.
    if (values.size() == 1 && sweep.empty()) return plain.set(values);
    sweep.push_back({plain.name, values});
  };
  return option;
}

Option with_and_without(EvalOptions& options) {
  const auto set = [&options](Texts texts) {
    for (const std::string& name : values_in(texts, {.type = Option::Type::choice})) {
      if (option_named(name, options.run).type != Option::Type::flag) {
        fail(ErrorCode::usage, "--{} is not a switch; to sweep it, give it several values", name);
      }
      options.sweep.push_back({name, {"false", "true"}});
    }
  };
  return {.name = "with-and-without",
          .help = "Sweep these switches, such as shuffle-options",
          .is_list = true,
          .set = set,
          .check = [] {}};
}

// Readable, and never the same for two values.
std::string name_part(const std::string& value) {
  constexpr std::size_t longest = 32;
  std::string part = value.substr(value.size() - std::min(value.size(), longest));
  const auto is_awkward = [](unsigned char c) {
    return c > 'z' || (std::isalnum(c) == 0 && c != '.' && c != '-' && c != '_');
  };
  std::ranges::replace_if(part, is_awkward, '-');
  return part == value ? part : trimmed(part, "-.") + '-' + fingerprint(value).substr(0, 6);
}

// These two set other options, and keep no value of their own.
bool is_shorthand(const std::string& name) { return name == "preset" || name == "model"; }

eval::RunRequest run_at(const EvalOptions& options, std::size_t number, std::size_t count) {
  eval::RunRequest request{options.out, options.run, {.version = std::string(version())}, options.shard};
  request.only_videos.insert(options.only_videos.begin(), options.only_videos.end());
  request.plans_only = options.plans_only;
  eval::Manifest& manifest = request.manifest;
  for (const SweptOption& swept : options.sweep) {
    count /= swept.values.size();
    const std::string& value = swept.values[number / count % swept.values.size()];
    option_named(swept.name, request.options).set({&value, 1});
    if (swept.values.size() == 1) continue;
    manifest.swept.push_back(swept.name);
    manifest.settings[swept.name] =
        swept.name == "preset" ? value : option_named(swept.name, request.options).default_text;
  }
  for (const Option& option : run_options(request.options)) {
    option.check();
    if (!is_shorthand(option.name)) manifest.settings[option.name] = option.default_text;
  }

  std::string folder;
  for (const std::string& name : manifest.swept) extend(folder, ",", name + '=' + name_part(manifest.settings[name]));
  if (!folder.empty()) request.folder /= folder;
  return request;
}

}  // namespace

OptionTable eval_options(EvalOptions& options) {
  OptionTable table = {
      api::path("out", "The run's folder; the same command resumes it", options.out),
      api::path("videos", "The folder of the videos (default: that of the questions)", options.videos),
  };
  for (Option& option : run_options(options.run)) table.push_back(sweepable(std::move(option), options.sweep));
  table.push_back(with_and_without(options));
  return table + shard_options(options.shard) + dry_run_options(options.run.ask.timeline) +
         dataset_options(options.dataset);
}

std::vector<eval::RunRequest> api::runs_of(const EvalOptions& options) {
  check_ranges(options.shard, shard_options);
  std::size_t count = 1;
  for (const SweptOption& swept : options.sweep) {
    if (swept.values.empty()) fail(ErrorCode::usage, "--{} has no value", swept.name);
    count *= swept.values.size();
    if (count > max_sweep_runs) fail(ErrorCode::limit, "a sweep takes at most {} runs", max_sweep_runs);
  }
  if (count > 1 && eval::is_run_folder(options.out)) {
    fail(ErrorCode::usage, "{} holds one run; give --out another folder for a sweep", options.out.string());
  }
  std::vector<eval::RunRequest> requests;
  std::set<fs::path> folders;
  for (std::size_t number = 0; number < count; ++number) {
    const fs::path& folder = requests.emplace_back(run_at(options, number, count)).folder;
    if (!folders.insert(folder).second) fail(ErrorCode::usage, "the sweep has {} twice", folder.filename().string());
  }
  return requests;
}

}  // namespace vidask
