#pragma once

#include "curate/question_set.h"
#include "vidask/report.h"

namespace vidask::curate {

// VideoAds' Tables 1 and 2 and its histogram of durations, and for a project its categories and who wrote what.
Report statistics_of(const QuestionSet& set);

}  // namespace vidask::curate
