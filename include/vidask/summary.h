#pragma once

#include <string>
#include <vector>

#include "vidask/options.h"
#include "vidask/results.h"

namespace vidask {

struct SummaryOptions {
  Settings timeline;
  int chapters = 0;  // How many to aim for; 0 goes by the video's length.
  int words = 80;    // To ask for in the summary.
};

// Its times are the timeline's.
struct Chapter {
  double start = 0;
  double end = 0;
  std::string title;
  std::string text;
};

struct Summary {
  Outcome outcome;
  std::string text;
  std::vector<Chapter> chapters;  // In order, with no gaps.
  bool is_cut_by_model = false;   // Else the engine chose where the chapters start.
  Skipped unseen;
  Usage usage;
  bool is_dry_run = false;
};

OptionTable summary_options(SummaryOptions& options);

std::string to_json(const Summary& summary);
// A chapter track for a player.
std::string to_vtt(const Summary& summary);
std::string to_srt(const Summary& summary);

}  // namespace vidask
