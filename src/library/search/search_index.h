#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "store/search_tables.h"
#include "timeline/context.h"

namespace vidask::library {

// The key of the context's text encoder. A video's index holds the vectors of one.
std::string encoder_of(const timeline::Context& context);

// Brings a stored video's part of the search index up to date with its tracks. Needs no file, and runs no model but
// the text encoder, for texts that it has not met.
void update_index(const timeline::Context& context, std::int64_t video);

// In order of source and time. A text that comes again with no pause, or under other settings, is one passage.
std::vector<store::Passage> without_repeats(std::vector<store::Passage> passages);

void add_to(store::SearchUpdate& update, store::Passage passage, const models::Embedding& vector);

}  // namespace vidask::library
