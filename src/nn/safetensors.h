#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/files.h"

namespace vidask::nn {

// The tensors of one checkpoint, which may be spread over several files.
class Safetensors {
 public:
  explicit Safetensors(std::span<const fs::path> files);

  bool has(const std::string& name) const { return tensors_.contains(name); }
  // The tensor must have `rows` along its first dimension that is not 1, and rows x columns values in all.
  std::vector<float> read(const std::string& name, int rows, int columns = 1) const;

  std::size_t total_bytes() const { return total_bytes_; }
  std::size_t bytes_read() const { return bytes_read_; }

 private:
  struct Tensor {
    fs::path file;
    std::string type;
    std::vector<std::size_t> shape;
    std::span<const std::byte> bytes;
  };
  void add_file(const fs::path& path);

  std::vector<std::unique_ptr<MappedFile>> files_;
  std::map<std::string, Tensor> tensors_;
  fs::path first_file_;
  std::size_t total_bytes_ = 0;
  mutable std::size_t bytes_read_ = 0;
};

}  // namespace vidask::nn
