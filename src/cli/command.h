#pragma once

#include <any>
#include <filesystem>
#include <functional>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vidask/options.h"

namespace vidask::cli {

class Session;

enum class ExitStatus { done = 0, failed = 1, wrong_usage = 2, in_part = 3 };
enum class Need { required, optional };

// What a command takes beside its option tables: a positional, or an option if its name starts with "--".
struct Argument {
  std::string name;
  std::string help;
  Need need = Need::required;
  bool is_list = false;
  bool is_path = false;
  std::function<void(const std::vector<std::string>&)> set;
};

// A command's declaration and its action. Each method that declares something returns the place where its value will be
// once the command line is read. That lasts as long as the command, so the action may capture it by reference.
class Command {
 public:
  using Path = std::filesystem::path;

  Command(std::string its_name, std::string its_summary, std::string its_examples);
  Command(const Command&) = delete;

  // A subcommand. Each line of its examples starts with two spaces.
  Command& add(std::string its_name, std::string its_summary, std::string its_examples);
  // Null if it has none of that name.
  const Command* subcommand(std::string_view its_name) const;

  const std::string& text(const char* label, const char* help);
  const std::optional<std::string>& optional_text(const char* label, const char* help);
  const std::vector<std::string>& texts(const char* label, const char* help, Need need = Need::required);
  const Path& path(const char* label, const char* help, Need need = Need::required);
  const Path& video() { return path("VIDEO", "A video file"); }
  const std::vector<Path>& paths(const char* label = "PATH", const char* help = "Files, and folders to search",
                                 Need need = Need::required);
  // An option such as "--option" that may be given many times. Commas stay in its values.
  const std::vector<std::string>& repeated(const char* label, const char* help);
  const bool& flag(const char* option, const char* help);

  template <class Options>
  Options& options(OptionTable (&table_of)(Options&)) {
    auto& value = hold<Options>();
    add_options(table_of(value));
    return value;
  }
  void add_options(const OptionTable& more) { table = table + more; }

  // A new value that lasts as long as the command.
  template <class Value>
  Value& hold() {
    return held_.emplace_back().emplace<Value>();
  }
  // The first value of this type that it holds.
  template <class Value>
  const Value& held() const {
    for (const std::any& value : held_) {
      if (const auto* found = std::any_cast<Value>(&value)) return *found;
    }
    throw std::bad_any_cast();
  }

  std::string name;
  std::string summary;
  std::string examples;
  std::vector<Argument> arguments;
  OptionTable table;
  std::vector<std::string> formats;  // What --format takes, the default first. With none, there is only --json.
  std::function<ExitStatus(Session&)> action;
  std::list<Command> subcommands;

 private:
  template <class Value>
  const Value& declare(Argument argument);

  std::list<std::any> held_;
};

}  // namespace vidask::cli
