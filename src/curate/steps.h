#pragma once

#include "timeline/video.h"
#include "vidask/curation.h"

// The steps of curation.h that need models. Their results lack the usage.
namespace vidask::curate {

StepResult filter_videos(const timeline::Context& context, Project& project, const FilterOptions& options);
StepResult draft_questions(const timeline::Context& context, Project& project, const DraftOptions& options);
StepResult write_options(const timeline::Context& context, Project& project, const WritingOptions& options);
StepResult review_items(const timeline::Context& context, Project& project, const WritingOptions& options);

// Throws unless the file is still the one that was collected.
timeline::Video open_collected(const timeline::Context& context, const ProjectVideo& video);

}  // namespace vidask::curate
