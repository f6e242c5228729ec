#pragma once

#include <functional>

#include "cli/session.h"
#include "vidask/report.h"

namespace vidask::cli {

// The --format and --out of a command that makes a report.
class ReportOutput {
 public:
  explicit ReportOutput(Command& command);

  bool has_files() const { return !files_.empty(); }
  // Checks the files' names before it calls `make`, which is told whether a page is wanted.
  ExitStatus give(Session& session, const std::function<Report(bool has_page)>& make) const;

 private:
  const std::vector<std::string>& files_;
};

}  // namespace vidask::cli
