#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <string_view>

#include "vidask/error.h"

namespace vidask {

struct Progress {
  enum class Unit { bytes, seconds, items };
  std::string task;  // Such as "Downloading model.safetensors".
  double done = 0;
  double total = 0;  // 0 when unknown.
  Unit unit = Unit::items;
};

// How a caller follows and stops long work. Every member may be left empty, and may be called from any thread.
struct Observer {
  std::function<void(const Progress&)> on_progress;
  std::function<void(std::string_view)> on_warning;
  const std::atomic<bool>* cancelled = nullptr;

  void report(const Progress& progress) const {
    if (on_progress) on_progress(progress);
  }
  void warn(std::string_view message) const {
    if (on_warning) on_warning(message);
  }
  bool is_cancelled() const { return cancelled != nullptr && cancelled->load(); }
  void throw_if_cancelled() const {
    if (is_cancelled()) throw Error(ErrorCode::cancelled, "cancelled");
  }
};

}  // namespace vidask
