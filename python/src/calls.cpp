#include "binding.h"
#include "vidask/arrays.h"
#include "vidask/caption_files.h"
#include "vidask/report.h"
#include "vidask/sharing.h"
#include "vidask/summary.h"
#include "vidask/table.h"

namespace vidask::python {
namespace {

using Path = std::filesystem::path;
using Paths = std::vector<Path>;
using Texts = std::vector<std::string>;

struct NoOptions {};
OptionTable no_options(NoOptions&) { return {}; }

template <OptionTable (&table)(Settings&)>
OptionTable with_dry_run(Settings& settings) {
  return table(settings) + dry_run_options(settings);
}

// A call's options, and some more that the engine takes apart from them.
template <class Options, class More>
struct With {
  Options own;
  More more;
};

template <auto own_table, auto more_table, class Options, class More>
OptionTable both(With<Options, More>& options) {
  return own_table(options.own) + more_table(options.more);
}

template <class Number>
Array array_of(std::vector<Number>&& values, std::vector<std::size_t> shape) {
  const auto owner = std::make_shared<std::vector<Number>>(std::move(values));
  return {std::shared_ptr<Number>(owner, owner->data()), std::move(shape)};
}

OptionTable asking_options(AskOptions& options) {
  return ask_options(options) + ask_source_options(options) + dry_run_options(options.timeline);
}

Output ask(const Context& call, const With<AskOptions, ClipOptions>& options, const Path& video,
           const std::string& text, const Texts& choices, const Texts& hints,
           const std::vector<std::pair<std::string, std::string>>& earlier) {
  Question question{text, choices, hints};
  for (const auto& [asked, answered] : earlier) question.earlier.push_back({asked, answered});
  call.engine.save_clips({}, options.more);
  AskResult result = call.engine.ask(video, question, options.own, call.observer, call.on_text);
  call.engine.save_clips(result.answer.evidence, options.more, call.observer);
  return output_of(result);
}

Output search(const Context& call, const With<SearchOptions, ClipOptions>& options, const std::string& query,
              const Paths& paths) {
  call.engine.save_clips({}, options.more);
  SearchResult result = call.engine.search(query, paths, options.own, call.observer);
  call.engine.save_clips(result.results, options.more, call.observer);
  return output_of(result);
}

OptionTable tabling_options(TableOptions& options) {
  return table_options(options) + dry_run_options(options.timeline);
}

Output table(const Context& call, const TableOptions& given, const Paths& paths, const Path& questions,
             const bool& thumbnails) {
  TableOptions options = given;
  options.thumbnails = thumbnails;
  return output_of(call.engine.table(paths, read_table_questions(questions), options, call.observer));
}

Output report(const Context& call, const ReportOptions& given, const Paths& runs, const bool& failures) {
  ReportOptions options = given;
  options.with_failures = failures;
  return output_of(call.engine.report(runs, options, call.observer));
}

Output frames(const Context& call, const FrameArrayOptions& options, const Path& video) {
  FrameArray result = read_frames(video, options, call.observer);
  const std::size_t count = result.times.size();
  const std::size_t height = result.height;
  const std::size_t width = result.width;
  Output output = output_of(result);
  output.arrays = {{"images", array_of(std::move(result.rgb), {count, height, width, 3})},
                   {"times", array_of(std::move(result.times), {count})},
                   {"wanted", array_of(std::move(result.wanted), {count})}};
  return output;
}

Output embeddings(const Context& call, const EmbeddingOptions& options, const Path& video) {
  Embeddings result = call.engine.embeddings(video, options, call.observer);
  const std::size_t count = result.times.size();
  const std::size_t dimensions = result.dimensions;
  Output output = output_of(result);
  output.arrays = {{"vectors", array_of(std::move(result.vectors), {count, dimensions})},
                   {"times", array_of(std::move(result.times), {count})}};
  return output;
}

Output index(const Context& call, const With<Settings, Shard>& options, const Paths& paths) {
  return output_of(call.engine.index(paths, options.own, call.observer, options.more));
}

Output complexity(const Context& call, const With<ComplexityOptions, Shard>& options, const Paths& paths) {
  return output_of(call.engine.complexity(paths, options.own, call.observer, options.more));
}

Output evaluate(const Context& call, const EvalOptions& given, const Path& questions, const Texts& only_videos,
                const bool& plans_only) {
  EvalOptions options = given;
  options.only_videos = only_videos;
  options.plans_only = plans_only;
  return output_of(call.engine.evaluate(questions, options, call.observer));
}

Output score_source(const Context& call, const ScoreOptions& options, const Path& source) {
  return output_of(score(source, options, call.observer));
}

Output summarize(const Context& call, const SummaryOptions& options, const Path& video) {
  return output_of(call.engine.summarize(video, options, call.observer));
}

template <TrackResult (Engine::*compute)(const Path&, const Settings&, const Observer&)>
Output track(const Context& call, const Settings& settings, const Path& video) {
  return output_of((call.engine.*compute)(video, settings, call.observer));
}

Output shots(const Context& call, const NoOptions&, const Path& video) {
  return output_of(call.engine.shots(video, call.observer));
}

Output stored(const Context& call, const NoOptions&) { return output_of(call.engine.list()); }

Output remove(const Context& call, const NoOptions&, const Paths& paths) {
  return output_of(call.engine.remove(paths, call.observer));
}

Output export_timelines(const Context& call, const TimelineExportOptions& options, const Paths& paths) {
  return output_of(call.engine.export_timelines(paths, options, call.observer));
}

Output import_timelines(const Context& call, const NoOptions&, const Paths& files) {
  return output_of(call.engine.import_timelines(files, call.observer));
}

Output merge(const Context& call, const NoOptions&, const Paths& shards, const Path& out) {
  return output_of(merge_runs(shards, out, call.observer));
}

template <class Number>
Output list_output(std::vector<Number> values) {
  const std::size_t count = values.size();
  return {{{"json", "{}"}}, {{"values", array_of(std::move(values), {count})}}};
}

// Each name ends in a null byte, since JSON cannot hold every name.
template <auto find>
Output inputs(const Context& call, const NoOptions&, const Paths& paths) {
  std::vector<std::uint8_t> names;
  for (const Path& path : find(paths, call.observer)) {
    names.insert(names.end(), path.c_str(), path.c_str() + path.native().size() + 1);
  }
  return list_output(std::move(names));
}

Output durations(const Context& call, const NoOptions&, const Paths& paths) {
  std::vector<double> seconds;
  for (const Path& path : paths) seconds.push_back(duration_of(path, call.observer));
  return list_output(std::move(seconds));
}

}  // namespace

void add_calls(nb::module_& module) {
  // No call's own, but a base for the types of several.
  Settings defaults;
  describe(module, "timeline", index_options(defaults));

  add_call(module, "shots", no_options, shots);
  add_call(module, "stored", no_options, stored);
  add_call(module, "remove", no_options, remove);
  add_call(module, "frames", frame_array_options, frames);
  add_call(module, "embeddings", embedding_options, embeddings);
  add_call(module, "complexity", both<complexity_options, shard_options>, complexity);
  add_call(module, "captions", with_dry_run<caption_options>, track<&Engine::captions>);
  add_call(module, "transcribe", speech_options, track<&Engine::transcribe>);
  add_call(module, "screen_text", with_dry_run<screen_text_options>, track<&Engine::screen_text>);
  add_call(module, "index", both<with_dry_run<index_options>, shard_options>, index);
  add_call(module, "ask", both<asking_options, clip_options>, ask);
  add_call(module, "search", both<search_options, clip_options>, search);
  add_call(module, "summarize", summary_options, summarize);
  add_call(module, "table", tabling_options, table);
  add_call(module, "evaluate", eval_options, evaluate);
  add_call(module, "score", score_options, score_source);
  add_call(module, "report", report_options, report);
  add_call(module, "export_timelines", timeline_export_options, export_timelines);
  add_call(module, "import_timelines", no_options, import_timelines);
  add_call(module, "merge", no_options, merge);
  add_call(module, "inputs_of_index", no_options, inputs<inputs_of_index>);
  add_call(module, "inputs_of_complexity", no_options, inputs<inputs_of_complexity>);
  add_call(module, "durations", no_options, durations);
}

}  // namespace vidask::python
