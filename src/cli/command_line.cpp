#include "cli/command_line.h"

#include <CLI/CLI.hpp>

#include "vidask/engine.h"

namespace vidask::cli {
namespace {

constexpr const char* own_group = "OPTIONS";  // Where CLI11 puts an option by default.

std::string value_name(const Option& option) {
  using enum Option::Type;
  if (option.type == choice) return CLI::detail::join(option.choices, "|");
  const std::string name = option.type == integer  ? "N"
                           : option.type == number ? "X"
                           : option.type == time   ? "SECONDS"
                           : option.type == path   ? "PATH"
                                                   : "TEXT";
  return option.is_list ? name + ",..." : name;
}

// CLI11 calls the setters in the order that the options were added in, which is the order that a table asks for.
void add_options(CLI::App& command, const OptionTable& table, const std::string& group = own_group) {
  for (const Option& option : table) {
    const std::string name = "--" + option.name;
    if (option.type == Option::Type::flag) {
      const auto set = [option](std::int64_t count) { option.set({{count > 0 ? "true" : "false"}}); };
      const std::string negation = option.default_text == "true" ? ",!--no-" + option.name : "";
      command.add_flag_function(name + negation, set, option.help)->group(group);
      continue;
    }
    const auto set = [option](const CLI::results_t& texts) {
      option.set(texts);
      return true;
    };
    const std::string help = option.default_text.empty() ? "" : " (default: " + option.default_text + ")";
    CLI::Option* added = command.add_option(name, set, option.help + help)->group(group);
    added->option_text(value_name(option));
    if (option.is_list) added->delimiter(',')->take_all();
  }
}

// CLI11 reads "[a,b]" as a list of two, unless each of its characters is doubled. Here it is a folder's name.
std::string literal(std::string_view argument) {
  if (!argument.starts_with('[') || !argument.ends_with(']')) return std::string(argument);
  std::string doubled;
  for (const char character : argument) doubled.append(2, character);
  return doubled;
}

std::string not_empty(const std::string& text) { return text.empty() ? "the path is empty" : ""; }

class Parser {
 public:
  Parser() {
    app_.set_version_flag("--version", "vidask " + std::string(version()), "Print the version");
    app_.set_help_flag("-h,--help", "Print this help");
    CLI::FormatterBase& layout = *app_.get_formatter();
    layout.column_width(36);
    layout.right_column_width(64);
    layout.long_option_alignment_ratio(0.17F);
    layout.enable_description_formatting(false);
    layout.enable_footer_formatting(false);
    layout.enable_default_flag_values(false);
    app_.require_subcommand(0, 1)->fallthrough(false);
    app_.footer(
        "Example:\n  vidask ask film.mp4 \"Where does the story begin?\"\n\n"
        "'vidask COMMAND --help' lists a command's options.");
    add_common_options(app_);
    add_video_commands();
    add_track_commands();
    add_upkeep_commands();
  }

  Invocation parse(std::span<const char* const> arguments) {
    std::vector<std::string> last_first;
    for (std::size_t i = arguments.size(); i > 1; --i) last_first.push_back(literal(arguments[i - 1]));
    try {
      app_.parse(last_first);
    } catch (const CLI::CallForHelp&) {
      return {.text = app_.help()};
    } catch (const CLI::CallForVersion&) {
      return {.text = app_.version() + '\n'};
    } catch (const CLI::ParseError& error) {
      throw usage_error(error.what());
    }
    if (call_.command == Command::print_text) throw usage_error("no command was given");
    if (json_ && call_.format != "text" && call_.format != "json") {
      throw usage_error("--json and --format " + call_.format + " ask for different outputs");
    }
    if (json_) call_.format = "json";
    return call_;
  }

 private:
  Error usage_error(const std::string& message) const {
    const std::vector<CLI::App*> given = app_.get_subcommands();
    const std::string command = given.empty() ? "" : given.front()->get_name() + " ";
    return {ErrorCode::usage, message + "; see 'vidask " + command + "--help'"};
  }

  void add_common_options(CLI::App& command) {
    const char* group = "FOR EVERY COMMAND";
    command.add_flag("--json", json_, "Print the result as JSON")->group(group);
    add_options(command, engine_options(call_.engine), group);
  }

  CLI::App& add_command(CLI::App& parent, Command which, const char* name, const char* summary, const char* examples,
                        const OptionTable& options = {}) {
    CLI::App& command = *parent.add_subcommand(name, summary)->group("COMMANDS");
    command.footer(std::string("Example:\n") + examples);
    command.preparse_callback([this, which](std::size_t) { call_.command = which; });
    add_options(command, options);
    add_common_options(command);
    return command;
  }

  void take_video(CLI::App& command) {
    command.add_option("VIDEO", call_.video, "A video file")->required()->check(not_empty)->option_text(" ");
  }

  void take_paths(CLI::App& command) {
    command.add_option("PATH", call_.paths, "Files, and folders to search")->required()->option_text("...");
  }

  void take_format(CLI::App& command, const std::vector<std::string>& formats) {
    command.add_option("--format", call_.format, "The form of the result (default: text)")
        ->check(CLI::IsMember(formats))
        ->option_text(CLI::detail::join(formats, "|"));
  }

  void add_video_commands() {
    CLI::App& ask =
        add_command(app_, Command::ask, "ask", "Answer a question about a video, with the moments it rests on",
                    "  vidask ask film.mp4 \"What is shown just before the title?\"\n"
                    "  vidask ask ad.mp4 \"What is being sold?\" --option Shoes --option Coffee --json");
    take_video(ask);
    ask.add_option("QUESTION", call_.question.text, "The question, in quotes")->required()->option_text(" ");
    const auto set_options = [this](const CLI::results_t& texts) {
      call_.question.options = texts;
      return true;
    };
    ask.add_option("--option", set_options, "A possible answer; give two or more for multiple choice")
        ->take_all()
        ->option_text("TEXT");
    add_options(ask, ask_options(call_.ask));

    take_paths(add_command(app_, Command::index, "index", "Build timelines now, so that questions are quick later",
                           "  vidask index footage/ extra.mp4 --budget 200", index_options(call_.ask.timeline)));
  }

  void add_track_commands() {
    Settings& settings = call_.ask.timeline;
    for (CLI::App* track :
         {&add_command(app_, Command::captions, "captions", "Describe what is seen, moment by moment",
                       "  vidask captions film.mp4 --format csv > film.csv", caption_options(settings)),
          &add_command(app_, Command::transcribe, "transcribe", "Write down what is said",
                       "  vidask transcribe talk.mp4 --language en --format vtt > transcript.vtt",
                       speech_options(settings)),
          &add_command(app_, Command::shots, "shots", "List the shots between cuts", "  vidask shots ad.mp4 --json")}) {
      take_video(*track);
      take_format(*track, {"text", "json", "srt", "vtt", "csv"});
    }
    take_video(add_command(app_, Command::frames, "frames", "Save frames as images",
                           "  vidask frames film.mp4 --at 2.5,1:30 --out stills", frame_options(call_.frames)));

    CLI::App& complexity =
        add_command(app_, Command::complexity, "complexity", "Measure how much changes per second, as VideoAds does",
                    "  vidask complexity ads/ --window 3,10 --format csv", complexity_options(call_.complexity));
    take_paths(complexity);
    take_format(complexity, {"text", "json", "csv"});
  }

  void add_upkeep_commands() {
    add_command(app_, Command::list, "list", "List the stored videos", "  vidask list");
    take_paths(add_command(app_, Command::remove, "remove", "Forget stored videos; their files stay",
                           "  vidask remove film.mp4 old-footage/"));

    CLI::App& models = add_command(app_, Command::list_models, "models", "List, fetch or remove models",
                                   "  vidask models\n  vidask models fetch");
    add_command(models, Command::list_models, "list", "List the presets and the other models in use",
                "  vidask models list");
    add_command(models, Command::fetch_models, "fetch", "Download models, to work offline later",
                "  vidask models fetch hf:openai/whisper-small")
        .add_option("MODEL", call_.model_names, "Presets or hf:OWNER/REPO[@REVISION] (default: the default models)")
        ->option_text("...");
    add_command(models, Command::remove_model, "remove", "Delete a model's download and its packed weights",
                "  vidask models remove hf:openai/whisper-small")
        .add_option("MODEL", call_.model_names, "A name that 'vidask models' lists")
        ->required()
        ->expected(1)
        ->allow_extra_args(false)
        ->option_text(" ");

    add_command(app_, Command::doctor, "doctor", "Show the CPU, the kernels in use and what is missing",
                "  vidask doctor");
  }

  Invocation call_;
  bool json_ = false;
  CLI::App app_{"Answers questions about videos, on this computer, and shows the moments behind each answer.",
                "vidask"};
};

}  // namespace

Invocation parse_command_line(std::span<const char* const> arguments) { return Parser().parse(arguments); }

}  // namespace vidask::cli
