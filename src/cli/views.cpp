#include "cli/views.h"

#include <format>

#include "cli/text.h"
#include "vidask/export.h"

namespace vidask::cli {

std::string evidence_text(const std::vector<Evidence>& moments) {
  std::vector<Row> rows;
  rows.reserve(moments.size());
  for (const Evidence& evidence : moments) {
    rows.push_back(
        {span_text(evidence.start, evidence.end), std::string(name_of(evidence.source)), flowed(evidence.text)});
  }
  return rows.empty() ? "" : "\nEvidence:\n" + table(rows, "  ");
}

std::string unseen_text(const Skipped& unseen) {
  constexpr std::size_t most_listed = 5;
  std::vector<std::string> spans;
  for (const TimeSpan& span : unseen.spans) {
    spans.push_back(spans.size() < most_listed ? span_text(span.start, span.end) : "... (--json lists all)");
    if (spans.size() > most_listed) break;
  }
  return std::format("the budget left moments unseen ({}, with {} whole shots): {}", unseen.moments, unseen.shots,
                     joined(spans, ", "));
}

}  // namespace vidask::cli
