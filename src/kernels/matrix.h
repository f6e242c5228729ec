#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

namespace vidask::kernels {

constexpr int divide_up(int value, int divisor) { return (value + divisor - 1) / divisor; }
constexpr int round_up(int value, int multiple) { return divide_up(value, multiple) * multiple; }

// Rows of floats that someone else owns.
template <class Value>
struct MatrixView {
  Value* data = nullptr;
  int rows = 0;
  int columns = 0;
  std::ptrdiff_t stride = columns;

  Value* row(int index) const { return data + index * stride; }
  std::span<Value> operator[](int index) const { return {row(index), static_cast<std::size_t>(columns)}; }
  MatrixView slice(int first_row, int count) const { return {row(first_row), count, columns, stride}; }
  MatrixView slice_columns(int first, int count) const { return {data + first, rows, count, stride}; }
  operator MatrixView<const Value>() const
    requires(!std::is_const_v<Value>)
  {
    return {data, rows, columns, stride};
  }
};

using Matrix = MatrixView<float>;
using ConstMatrix = MatrixView<const float>;

// Aligned memory that only grows, so that a loop which keeps one allocates nothing after its first turn.
class Buffer {
 public:
  // Room for `count` values. Growing forgets what was held; new memory is zero.
  template <class Value>
  Value* hold(std::size_t count) {
    if (count * sizeof(Value) > bytes_.get_deleter().size) grow(count * sizeof(Value));
    return reinterpret_cast<Value*>(bytes_.get());
  }
  Matrix matrix(int rows, int columns) {
    return {hold<float>(static_cast<std::size_t>(rows) * columns), rows, columns};
  }
  std::byte* data() const { return bytes_.get(); }

 private:
  struct Unmap {
    std::size_t size;
    void operator()(std::byte* bytes) const;
  };
  void grow(std::size_t size);

  std::unique_ptr<std::byte, Unmap> bytes_{nullptr, Unmap{0}};
};

}  // namespace vidask::kernels
