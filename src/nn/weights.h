#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/thread_pool.h"
#include "kernels/linear.h"
#include "nn/safetensors.h"
#include "vidask/observer.h"

namespace vidask::nn {

struct WeightSource {
  std::string name;                              // For messages.
  std::function<std::vector<fs::path>()> files;  // Called only when packing.
  fs::path packed_folder;                        // Holds nothing but this checkpoint's packed files.
  Precision precision = Precision::fast;
};

// Keeps mapped the memory that a model's layers point into.
using WeightMemory = std::shared_ptr<const MappedFile>;

// Hands a model its layers, ready to run. A packed file is those layers in the order that the model asks for them.
class Weights {
 public:
  // Calls `read`, which asks for every layer, on the packed file. If there is none to match, `read` is first called to
  // make one; the layers that it gets in that call hold no data.
  static WeightMemory load(const WeightSource& source, ThreadPool& pool, const Observer& observer,
                           const std::function<void(Weights&)>& read);

  Precision precision() const { return precision_; }

  // NAME.weight, and NAME.bias if there is one.
  struct Part {
    std::string name;
    int rows;
  };
  // The parts are stacked. `output_scale` names a vector that multiplies the outputs.
  kernels::Linear linear(const kernels::LinearShape& shape, const std::vector<Part>& parts,
                         const std::string& output_scale = {});
  kernels::Norm norm(const std::string& name, int width, float epsilon, bool has_bias = true);
  kernels::ConstMatrix table(const std::string& name, int rows, int columns);

  // For what is derived from the tensors. `key` tells it from the model's other layers.
  struct Dense {
    std::vector<float> weights;
    std::vector<float> bias;
  };
  static Dense stack(const Safetensors& tensors, const std::vector<Part>& parts, int inputs);
  kernels::Linear computed_linear(const std::string& key, const kernels::LinearShape& shape,
                                  const std::function<Dense(const Safetensors&)>& compute);
  kernels::ConstMatrix computed_table(const std::string& key, int rows, int columns,
                                      const std::function<std::vector<float>(const Safetensors&)>& compute);

 private:
  struct Packing;
  Weights(Precision precision, Packing* packing, std::span<const std::byte> unread)
      : precision_(precision), packing_(packing), unread_(unread) {}
  static WeightMemory map(const fs::path& file, Precision precision, const std::function<void(Weights&)>& read);
  const std::byte* record(const std::string& key, std::size_t size, const std::function<void(std::byte*)>& fill);

  Precision precision_;
  Packing* packing_;
  std::span<const std::byte> unread_;
};

}  // namespace vidask::nn
