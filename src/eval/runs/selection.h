#pragma once

#include <span>
#include <vector>

#include "eval/datasets/dataset.h"
#include "eval/runs/run_folder.h"

// Every draw here ranks by a hash of the seed and the question's id. It is therefore the same on any machine and in any
// order of the rows, and a larger sample holds every smaller one.
namespace vidask::eval {

using Items = std::vector<const Item*>;

// Every item, in the order in which a sample takes them.
Items in_seeded_order(std::span<const Item> items, int seed);

// The first `limit` of `ranked` (all for 0) that are not among the examples, in the dataset's order.
Items sample_of(const Items& ranked, int limit, const Items& examples);

// A record of the item that has not been asked yet.
Record record_of(const Item& item);
// Options that speak of the others by their place, such as "None of the above", keep their meaning.
void shuffle_options(Record& record, int seed);

}  // namespace vidask::eval
