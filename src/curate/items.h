#pragma once

#include <optional>

#include "vidask/project.h"

namespace vidask::curate {

// As Project::add_item, but it gives nothing if an item of that video ever began as this annotation, whatever has
// become of it since. So a step that is run again brings back nothing that was edited or rejected.
std::optional<Item> add_once(Project& project, RecordId video, const Annotation& annotation, const Author& by);

}  // namespace vidask::curate
