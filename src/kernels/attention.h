#pragma once

#include "kernels/key_values.h"
#include "kernels/matrix.h"

namespace vidask::kernels {

struct AttentionScope {
  int slot = 0;
  int visible = 0;      // The positions that the first row sees.
  bool causal = false;  // Each row sees one more than the row before.
  // When given, the attention that each position gets is added to it.
  float* received = nullptr;
};

// A row of `queries` holds all the heads that share the slot's keys. `output` has the same shape, and may be `queries`.
void attend(const KeyValues& memory, const AttentionScope& scope, ConstMatrix queries, Matrix output);

}  // namespace vidask::kernels
