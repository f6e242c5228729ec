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
template <Activation activation>
HWY_INLINE Floats activate(Floats x) {
  if constexpr (activation == Activation::none) return x;
  const Floats square = hn::Mul(x, x);
  Floats slope = all(-log2_e);
  if constexpr (activation == Activation::gelu_tanh) {
    slope = polynomial(square, -1.59576912F * log2_e, -1.59576912F * 0.044715F * log2_e);
  } else if constexpr (activation == Activation::gelu) {
    slope = polynomial(square, -2.30204374F, -0.105230056F, 3.62090339e-4F, 8.79019166e-5F, -3.20993624e-6F);
  }
  return hn::Div(x, hn::Add(all(1), power_of_two(hn::Min(hn::Mul(x, slope), all(60)))));
}

template <Activation activation, bool quantised>
HWY_INLINE void finish(const Tile tile, const Matrix output) {
  const PanelTerms& terms = *tile.terms;
  for (int row = 0; row < output.rows; ++row) {
    const float* sums = static_cast<const float*>(tile.sums) + row * panel_width;
    const Floats row_step = all(quantised ? tile.row_steps[row] : 1);
    const auto value = [&](int column) HWY_ATTR {
      const Floats sum = hn::Load(f32, sums + column);
      const Floats bias = hn::LoadU(f32, terms.bias + column);
      if constexpr (!quantised) return hn::Add(sum, bias);
      const Integers centred = hn::Sub(hn::BitCast(i32, sum), hn::LoadU(i32, terms.offset + column));
      return hn::MulAdd(hn::ConvertTo(f32, centred), hn::Mul(hn::LoadU(f32, terms.step + column), row_step), bias);
    };
    float* destination = output.row(row);
    for (int column = 0; column < output.columns; column += lanes) {
      Floats result = activate<activation>(value(column));
      if (tile.gated) result = hn::Mul(result, value(column + panel_width / 2));
      if (tile.add_to_output) result = hn::Add(result, load(destination, column, output.columns));
      store(result, destination, column, output.columns);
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
