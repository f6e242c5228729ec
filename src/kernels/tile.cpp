#include "kernels/tile.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/tile.cpp"
#include <hwy/foreach_target.h>
#include "kernels/vectors-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace vidask::kernels::HWY_NAMESPACE {
namespace {

// Each is x / (1 + 2^(-x p(x^2))). For the exact GELU, p is a fit whose result is within 3e-6 of it.
template <Activation activation, bool exact>
HWY_INLINE Floats activate(Floats x) {
  if constexpr (activation == Activation::none) return x;
  const Floats square = hn::Mul(x, x);
  Floats slope = all(-log2_e);
  if constexpr (activation == Activation::gelu_tanh) {
    slope = polynomial(square, -1.59576912F * log2_e, -1.59576912F * 0.044715F * log2_e);
  } else if constexpr (activation == Activation::gelu_quick) {
    slope = all(-1.702F * log2_e);
  } else if constexpr (activation == Activation::gelu) {
    slope = polynomial(square, -2.30204374F, -0.105230056F, 3.62090339e-4F, 8.79019166e-5F, -3.20993624e-6F);
  }
  return hn::Div(x, hn::Add(all(1), power_of_two<exact>(hn::Min(hn::Mul(x, slope), all(60)))));
}

// One vector of columns.
template <bool quantised>
class Columns {
 public:
  HWY_INLINE Columns(const Tile& tile, int first) : sums_(static_cast<const float*>(tile.sums) + first) {
    const ColumnTerms& terms = tile.terms[first / ColumnTerms::columns];
    offset_ = hn::LoadU(i32, terms.offset + first % ColumnTerms::columns);
    step_ = hn::LoadU(f32, terms.step + first % ColumnTerms::columns);
    bias_ = hn::LoadU(f32, terms.bias + first % ColumnTerms::columns);
  }

  HWY_INLINE Floats values(const Tile& tile, int row) const {
    const Floats sum = hn::Load(f32, sums_ + row * tile.width);
    if constexpr (!quantised) return hn::Add(sum, bias_);
    const Floats centred = hn::ConvertTo(f32, hn::Sub(hn::BitCast(i32, sum), offset_));
    return hn::MulAdd(centred, hn::Mul(step_, all(tile.row_steps[row])), bias_);
  }

 private:
  const float* sums_;
  Integers offset_;
  Floats step_;
  Floats bias_;
};

template <Activation activation, bool quantised>
HWY_INLINE void finish(const Tile tile, const Matrix output) {
  // A few rows at a time: their lines of output stay cached until they are whole, and their sums overlap in the CPU.
  constexpr int rows_at_once = 8;
  for (int first_row = 0; first_row < output.rows; first_row += rows_at_once) {
    const int end_row = HWY_MIN(output.rows, first_row + rows_at_once);
    for (int column = 0; column < output.columns; column += lanes) {
      const Columns<quantised> own(tile, column);
      const Columns<quantised> gated(tile, tile.gated ? column + tile.width / 2 : column);
      for (int row = first_row; row < end_row; ++row) {
        Floats result = activate<activation, !quantised>(own.values(tile, row));
        if (tile.gated) result = hn::Mul(result, gated.values(tile, row));
        if (tile.add_to_output) result = hn::Add(result, load(output.row(row), column, output.columns));
        store(result, output.row(row), column, output.columns);
      }
    }
  }
}

template <Activation activation>
void finish(const Tile& tile, Matrix output) {
  tile.row_steps != nullptr ? finish<activation, true>(tile, output) : finish<activation, false>(tile, output);
}

void finish_tile(const Tile& tile, Matrix output) {
  switch (tile.activation) {
    case Activation::none:
      return finish<Activation::none>(tile, output);
    case Activation::gelu:
      return finish<Activation::gelu>(tile, output);
    case Activation::gelu_tanh:
      return finish<Activation::gelu_tanh>(tile, output);
    case Activation::gelu_quick:
      return finish<Activation::gelu_quick>(tile, output);
    case Activation::silu:
      return finish<Activation::silu>(tile, output);
  }
}

}  // namespace
}  // namespace vidask::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vidask::kernels {

HWY_EXPORT(finish_tile);
void finish_tile(const Tile& tile, Matrix output) { HWY_DYNAMIC_DISPATCH(finish_tile)(tile, output); }

}  // namespace vidask::kernels
#endif
