#pragma once

#include <string>
#include <string_view>

#include "vidask/project.h"

// Records as the project's file holds them. What it has columns for, such as an id, is left out.
namespace vidask::curate {

std::string body_of(const ProjectVideo& video);
std::string body_of(const Item& item);
std::string body_of(const Annotation& annotation);
std::string body_of(const Change& change);
std::string body_of(const Draft& draft);

// For each of those but Annotation. Throws ErrorCode::bad_input.
template <class Record>
Record from_body(std::string_view body);

}  // namespace vidask::curate
