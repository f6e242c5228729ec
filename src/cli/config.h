#pragma once

#include <set>
#include <string>
#include <vector>

#include "cli/command.h"
#include "vidask/config.h"
#include "vidask/error.h"

namespace vidask::cli {

// A config file's settings, each for one command and those under it.
class Config {
 public:
  // Throws ErrorCode::usage for a name that fits none of the commands that it is given for.
  Config(const ConfigFile& file, const Command& program, const OptionTable& common);

  // Sets the options of a command, which is given as the chain from the program down to it, but for those in `taken`.
  void apply(const std::vector<const Command*>& chain, const OptionTable& table, std::set<std::string> taken) const;

 private:
  struct Setting {
    const Command* scope;
    std::string name;
    std::vector<std::string> values;
  };

  std::vector<std::string> as_typed(const Option& option, std::vector<std::string> values) const;
  Error error(const std::string& message) const;

  std::filesystem::path path_;
  std::vector<Setting> settings_;
};

}  // namespace vidask::cli
