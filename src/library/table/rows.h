#pragma once

#include <span>
#include <vector>

#include "timeline/captions.h"
#include "vidask/table.h"

namespace vidask::library {

// What is learnt of one video. A failure that is its alone is in `error`.
struct FilledRow {
  TableRow row;  // Without its outcome and what went unseen.
  std::optional<Error> error;
  timeline::Flaws flaws;
  timeline::Unseen unseen;
};

// One for each file, in order. Indexes them as far as that has not been done.
std::vector<FilledRow> fill_rows(const timeline::Context& context, std::span<const fs::path> files,
                                 const std::vector<TableQuestion>& questions, const TableOptions& options);

}  // namespace vidask::library
