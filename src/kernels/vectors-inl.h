// Highway compiles this file once for each target, so its guard toggles.
#if defined(VIDASK_KERNELS_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VIDASK_KERNELS_VECTORS_INL
#undef VIDASK_KERNELS_VECTORS_INL
#else
#define VIDASK_KERNELS_VECTORS_INL
#endif

#include <cstdint>
#include <numbers>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace vidask::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::ScalableTag<float>;
using Floats = hn::Vec<FloatTag>;
using Integers = hn::Vec<hn::RebindToSigned<FloatTag>>;
constexpr FloatTag f32;
constexpr hn::RebindToSigned<FloatTag> i32;
constexpr int lanes = hn::MaxLanes(f32);
constexpr float log2_e = std::numbers::log2e_v<float>;

// Without VNNI, x86 adds two products of bytes in 16 bits, which the signed side must leave room for.
constexpr bool byte_products_saturate = HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3_DL;
constexpr float signed_byte_limit = byte_products_saturate ? 63 : 127;

HWY_INLINE Floats all(float value) { return hn::Set(f32, value); }

// The vector at `index` of an array of `size`, with zeros past its end.
HWY_INLINE Floats load(const float* array, int index, int size) {
  if (HWY_LIKELY(index + lanes <= size)) return hn::LoadU(f32, array + index);
  return index < size ? hn::LoadN(f32, array + index, size - index) : hn::Zero(f32);
}

HWY_INLINE void store(Floats values, float* array, int index, int size) {
  if (HWY_LIKELY(index + lanes <= size)) {
    hn::StoreU(values, f32, array + index);
  } else if (index < size) {
    hn::StoreN(values, f32, array + index, size - index);
  }
}

// Coefficients from the constant up.
template <class... Rest>
HWY_INLINE Floats polynomial(Floats x, float first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return all(first);
  } else {
    return hn::MulAdd(polynomial(x, rest...), x, all(first));
  }
}

// For x up to 126. The polynomials are minimax fits, with relative errors of 7e-8 and 7e-5.
template <bool exact = true>
HWY_INLINE Floats power_of_two(Floats x) {
  // Far enough above the smallest float that products of the result are not denormal, which some CPUs do slowly.
  x = hn::Max(x, all(-80));
  // Adding this leaves the nearest integer in the low bits.
  const Floats shifter = all(0x1.8p23F);
  const Floats shifted = hn::Add(x, shifter);
  const Floats fraction = hn::Sub(x, hn::Sub(shifted, shifter));
  const Floats power = exact ? polynomial(fraction, 1.00000007F, 0.693146967F, 0.240221196F, 0.0555071328F,
                                          0.00967554668F, 0.00132764872F)
                             : polynomial(fraction, 0.999928047F, 0.693261009F, 0.242611579F, 0.0551717673F);
  return hn::BitCast(f32, hn::Add(hn::BitCast(i32, power), hn::ShiftLeft<23>(hn::BitCast(i32, shifted))));
}

// Four vectors of integers, clamped to bytes, in order.
HWY_INLINE void store_bytes(Integers a, Integers b, Integers c, Integers d, std::uint8_t* bytes) {
  const hn::Repartition<std::int16_t, FloatTag> i16;
  const hn::Repartition<std::uint8_t, FloatTag> u8;
  hn::StoreU(hn::OrderedDemote2To(u8, hn::OrderedDemote2To(i16, a, b), hn::OrderedDemote2To(i16, c, d)), u8, bytes);
}

// For values that are known to fit, which spares the check for overflow.
HWY_INLINE Integers nearest(Floats values) {
  const Floats shifter = all(0x1.8p23F);
  return hn::Sub(hn::BitCast(i32, hn::Add(values, shifter)), hn::BitCast(i32, shifter));
}

}  // namespace vidask::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
