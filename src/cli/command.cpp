#include "cli/command.h"

#include <algorithm>
#include <utility>

namespace vidask::cli {

Command::Command(std::string its_name, std::string its_summary, std::string its_examples)
    : name(std::move(its_name)), summary(std::move(its_summary)), examples(std::move(its_examples)) {}

Command& Command::add(std::string its_name, std::string its_summary, std::string its_examples) {
  return subcommands.emplace_back(std::move(its_name), std::move(its_summary), std::move(its_examples));
}

const Command* Command::subcommand(std::string_view its_name) const {
  const auto found = std::ranges::find(subcommands, its_name, &Command::name);
  return found == subcommands.end() ? nullptr : &*found;
}

template <class Value>
const Value& Command::declare(Argument argument) {
  constexpr bool is_list = !std::is_assignable_v<Value&, std::string>;
  auto& value = hold<Value>();
  argument.is_list = is_list;
  argument.set = [&value](const std::vector<std::string>& given) {
    if constexpr (is_list) {
      value.assign(given.begin(), given.end());
    } else {
      value = given.front();
    }
  };
  arguments.push_back(std::move(argument));
  return value;
}

const std::string& Command::text(const char* label, const char* help) { return declare<std::string>({label, help}); }

const std::optional<std::string>& Command::optional_text(const char* label, const char* help) {
  return declare<std::optional<std::string>>({label, help, Need::optional});
}

const std::vector<std::string>& Command::texts(const char* label, const char* help, Need need) {
  return declare<std::vector<std::string>>({label, help, need});
}

const Command::Path& Command::path(const char* label, const char* help, Need need) {
  return declare<Path>({.name = label, .help = help, .need = need, .is_path = true});
}

const std::vector<Command::Path>& Command::paths(const char* label, const char* help, Need need) {
  return declare<std::vector<Path>>({.name = label, .help = help, .need = need, .is_path = true});
}

const std::vector<std::string>& Command::repeated(const char* label, const char* help) {
  return texts(label, help, Need::optional);
}

const bool& Command::flag(const char* option, const char* help) {
  bool& value = hold<bool>();
  const auto set = [&value](std::span<const std::string> given) { value = given.front() == "true"; };
  table.push_back({.name = option, .help = help, .type = Option::Type::flag, .set = set});
  return value;
}

}  // namespace vidask::cli
