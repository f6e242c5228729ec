#include "kernels/panel_product.h"

#include <array>
#include <bit>
#include <map>
#include <tuple>

#include <oneapi/dnnl/dnnl_threadpool.h>
#include <oneapi/dnnl/dnnl.hpp>

#include "kernels/cpu.h"
#include "kernels/matrix.h"

namespace vidask::kernels {
namespace {

using Layout = dnnl::memory::desc;
using Type = dnnl::memory::data_type;
using Tag = dnnl::memory::format_tag;

// Never destroyed, since threads' kernels may outlive static objects.
const dnnl::engine& engine() {
  static const auto* const cpu = new dnnl::engine(dnnl::engine::kind::cpu, 0);
  // Our own pool shares out the panels. The setting belongs to the calling thread.
  dnnl_threadpool_interop_set_max_concurrency(1);
  return *cpu;
}

// Without VNNI, oneDNN has a packed 8-bit kernel only for convolutions, and one of width 1 is the same product.
bool as_convolution(const PanelProduct& product) {
  return product.precision == Precision::fast && instructions().byte_products_saturate;
}

Layout weights_layout(const PanelProduct& product, bool packed) {
  const Type type = product.precision == Precision::fast ? Type::s8 : Type::f32;
  if (as_convolution(product)) return {{product.width, product.depth, 1}, type, packed ? Tag::any : Tag::oiw};
  return {{product.depth, product.width}, type, packed ? Tag::any : Tag::ba};
}

dnnl::primitive_desc describe(const PanelProduct& product, int rows, const Layout& weights) {
  const bool fast = product.precision == Precision::fast;
  const Type input = fast ? Type::u8 : Type::f32;
  const Type output = fast ? Type::s32 : Type::f32;
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  if (as_convolution(product)) {
    return dnnl::convolution_forward::primitive_desc(
        engine(), dnnl::prop_kind::forward_inference, dnnl::algorithm::convolution_direct,
        {{1, product.depth, rows}, input, Tag::nwc}, weights, {{1, product.width, rows}, output, Tag::nwc}, {1}, {0},
        {0}, attributes);
  }
  return dnnl::matmul::primitive_desc(engine(), {{rows, product.depth}, input, Tag::ab}, weights,
                                      {{rows, product.width}, output, Tag::ab}, attributes);
}

// The layout that oneDNN prefers for a full block of rows serves every row count.
dnnl::primitive_desc describe_full_block(const PanelProduct& product) {
  return describe(product, max_product_rows, weights_layout(product, true));
}

class Kernel {
 public:
  explicit Kernel(const dnnl::primitive_desc& description)
      : primitive_(description),
        input_(description.src_desc(0), engine(), DNNL_MEMORY_NONE),
        weights_(description.weights_desc(0), engine(), DNNL_MEMORY_NONE),
        output_(description.dst_desc(0), engine(), DNNL_MEMORY_NONE),
        scratch_(description.scratchpad_desc(), engine()) {}

  void run(const void* input, const std::byte* panel, void* output) const {
    input_.set_data_handle(const_cast<void*>(input));
    weights_.set_data_handle(const_cast<std::byte*>(panel));
    output_.set_data_handle(output);
    const std::array<dnnl_exec_arg_t, 4> arguments{{{DNNL_ARG_SRC, input_.get()},
                                                    {DNNL_ARG_WEIGHTS, weights_.get()},
                                                    {DNNL_ARG_DST, output_.get()},
                                                    {DNNL_ARG_SCRATCHPAD, scratch_.get()}}};
    dnnl::error::wrap_c_api(dnnl_primitive_execute(primitive_.get(), stream_.get(), arguments.size(), arguments.data()),
                            "a matrix product failed");
  }

 private:
  dnnl::stream stream_{engine()};
  dnnl::primitive primitive_;
  dnnl::memory input_;
  dnnl::memory weights_;
  dnnl::memory output_;
  dnnl::memory scratch_;
};

}  // namespace

int PanelProduct::padded_rows(int rows) {
  return rows <= 4 ? static_cast<int>(std::bit_ceil(static_cast<unsigned>(rows))) : round_up(rows, 4);
}

void PanelProduct::multiply(const void* input, int rows, const std::byte* panel, void* output) const {
  // Each thread has its own arguments; the generated code is shared through oneDNN's cache.
  thread_local std::map<std::tuple<Precision, int, int, int>, Kernel> kernels;
  const std::tuple key(precision, depth, width, padded_rows(rows));
  auto found = kernels.find(key);
  if (found == kernels.end()) {
    const Layout packed = describe_full_block(*this).weights_desc(0);
    found = kernels.try_emplace(key, describe(*this, padded_rows(rows), packed)).first;
  }
  found->second.run(input, panel, output);
}

std::size_t PanelProduct::panel_bytes() const {
  thread_local std::map<std::tuple<Precision, int, int>, std::size_t> sizes;
  std::size_t& size = sizes[{precision, depth, width}];
  if (size == 0) size = describe_full_block(*this).weights_desc(0).get_size();
  return size;
}

void PanelProduct::pack(const void* weights, std::byte* panel) const {
  dnnl::memory from(weights_layout(*this, false), engine(), const_cast<void*>(weights));
  dnnl::memory to(describe_full_block(*this).weights_desc(0), engine(), panel);
  dnnl::reorder(from, to).execute(dnnl::stream(engine()), from, to);
}

std::string PanelProduct::kernel_name() const { return describe_full_block(*this).impl_info_str(); }

}  // namespace vidask::kernels
