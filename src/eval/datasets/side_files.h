#pragma once

#include "eval/datasets/dataset.h"

namespace vidask::eval {

// Adds the answers, types and true spans that `options` names. EgoSchema's answers and NExT-GQA's spans are also found
// beside the questions, under the names that they are published with. Then gives each type one spelling.
void add_side_files(Dataset& dataset, DatasetOptions options);

}  // namespace vidask::eval
