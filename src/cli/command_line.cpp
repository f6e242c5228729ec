#include "cli/command_line.h"

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/completion.h"
#include "cli/config.h"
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

// An option from the command line. It is set once the config file's have been.
struct Given {
  Option option;
  std::vector<std::string> texts;
};

// CLI11 fills `given` in the order that the options were added in, which is the order that a table asks for.
void add_options(CLI::App& command, const OptionTable& table, std::vector<Given>& given,
                 const std::string& group = own_group) {
  for (const Option& option : table) {
    const std::string name = "--" + option.name;
    if (option.type == Option::Type::flag) {
      const auto set = [option, &given](std::int64_t count) {
        given.push_back({option, {count > 0 ? "true" : "false"}});
      };
      const std::string negation = option.default_text == "true" ? ",!--no-" + option.name : "";
      command.add_flag_function(name + negation, set, option.help)->group(group);
      continue;
    }
    const auto set = [option, &given](const CLI::results_t& texts) {
      given.push_back({option, texts});
      return true;
    };
    const std::string help = option.default_text.empty() ? "" : " (default: " + option.default_text + ")";
    CLI::Option* added = command.add_option(name, set, option.help + help)->group(group);
    added->option_text(value_name(option));
    if (option.is_list) added->take_all();
    // A comma may be part of a text or a path, so their setters decide what it means.
    if (option.is_list && option.type != Option::Type::text && option.type != Option::Type::path) added->delimiter(',');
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

void add_argument(CLI::App& command, const Argument& argument) {
  const auto set = [&argument](const CLI::results_t& texts) {
    argument.set(texts);
    return true;
  };
  CLI::Option* added = command.add_option(argument.name, set, argument.help)->required(argument.need == Need::required);
  if (argument.is_path) added->check(not_empty);
  if (argument.is_list) added->take_all();
  if (argument.name.starts_with("--")) {
    added->option_text(argument.is_path ? "PATH" : "TEXT");
  } else if (argument.is_list) {
    added->expected(1, -1)->allow_extra_args()->option_text("...");
  } else {
    added->option_text(" ");
  }
}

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
    call_.program = std::make_unique<Command>("vidask", "", "");
    chain_.push_back(call_.program.get());
    for (const auto add_group : command_groups) add_group(*call_.program);
    for (const Command& command : call_.program->subcommands) add_command(app_, command);
  }

  CommandLine parse(std::span<const char* const> arguments) {
    if (arguments.size() > 1 && arguments[1] == completion_request) {
      return {.text = completions(*call_.program, common_options(), arguments.subspan(2))};
    }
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
    call_.command = chain_.back();
    if (!call_.command->action) throw usage_error("no command was given");
    set_options_in_layers();
    if (json_ && !call_.format.empty() && call_.format != "text" && call_.format != "json") {
      throw usage_error("--json and --format " + call_.format + " ask for different outputs");
    }
    if (json_) call_.format = "json";
    if (call_.format.empty()) call_.format = call_.command->formats.empty() ? "text" : call_.command->formats.front();
    return std::move(call_);
  }

 private:
  Error usage_error(const std::string& message) const {
    std::string command;
    for (const Command* part : chain_) command += part->name + ' ';
    return {ErrorCode::usage, message + "; see '" + command + "--help'"};
  }

  void set_options_in_layers() {
    std::set<std::string> names;
    for (const auto& [option, texts] : given_) {
      names.insert(option.name);
      if (option.name == "config") option.set(texts);
    }
    call_.config = read_config_file(config_path_);
    const OptionTable engine = engine_options(call_.engine);
    Config(call_.config, *call_.program, engine).apply(chain_, call_.command->table + engine, names);
    for (const auto& [option, texts] : given_) option.set(texts);
  }

  OptionTable common_options() {
    const auto set_json = [this](std::span<const std::string> texts) { json_ = texts.front() == "true"; };
    const auto set_config = [this](std::span<const std::string> texts) {
      if (texts.front().empty()) throw usage_error("--config is empty");
      config_path_ = texts.front();
    };
    return OptionTable{
               {.name = "json", .help = "Print the result as JSON", .type = Option::Type::flag, .set = set_json},
               {.name = "config",
                .help = "A file of defaults (default: vidask/config.toml in ~/.config)",
                .type = Option::Type::path,
                .set = set_config}} +
           engine_options(call_.engine);
  }

  void add_common_options(CLI::App& command) { add_options(command, common_options(), given_, "FOR EVERY COMMAND"); }

  void add_command(CLI::App& parent, const Command& command) {
    CLI::App& app = *parent.add_subcommand(command.name, command.summary)->group("COMMANDS");
    app.footer("Example:\n" + command.examples);
    app.preparse_callback([this, &command](std::size_t) { chain_.push_back(&command); });
    for (const Argument& argument : command.arguments) add_argument(app, argument);
    add_options(app, command.table, given_);
    if (!command.formats.empty()) {
      app.add_option("--format", call_.format, "The form of the result (default: " + command.formats.front() + ")")
          ->check(CLI::IsMember(command.formats))
          ->option_text(CLI::detail::join(command.formats, "|"));
    }
    add_common_options(app);
    for (const Command& subcommand : command.subcommands) add_command(app, subcommand);
  }

  CommandLine call_;
  std::vector<const Command*> chain_;  // From the program down to the command that was given.
  std::vector<Given> given_;
  std::filesystem::path config_path_;
  bool json_ = false;
  CLI::App app_{"Answers questions about videos, on this computer, and shows the moments behind each answer.",
                "vidask"};
};

}  // namespace

CommandLine parse_command_line(std::span<const char* const> arguments) { return Parser().parse(arguments); }

}  // namespace vidask::cli
