#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "vidask/types.h"

namespace vidask {

// A function of the caller's that writes captions or answers. Engine::add_model gives it a name.
struct OwnModel {
  // 8-bit sRGB and upright: rows of R, G, B triples with no padding. It may be kept after the call.
  struct Frame {
    int width = 0;
    int height = 0;
    std::shared_ptr<const std::uint8_t> rgb;
  };

  struct Message {
    std::string role;  // "system", "user" or "assistant".
    std::vector<std::variant<std::string, Frame>> parts;
  };

  struct Request {
    std::vector<Message> messages;
    int max_tokens = 0;
    double temperature = 0;  // 0 asks for the likeliest words.
    double top_p = 1;
    std::uint64_t seed = 0;
    // Only with Strategy::video.
    std::filesystem::path video;
    std::optional<TimeSpan> range;
    double fps = 0;  // 0 leaves it to the model.
  };

  struct Reply {
    std::string text;
    bool cut_short = false;      // It reached max_tokens.
    double log_probability = 0;  // The mean over its tokens, which picks among a caption's samples. 0 when unknown.
    std::optional<int> prompt_tokens;
    std::optional<int> reply_tokens;
  };

  // Gives a reply for each request, in order. It runs on the thread that called the engine. An exception ends that
  // call, and the work that was finished stays in the store.
  std::function<std::vector<Reply>(std::span<const Request>)> answer;
  // The key of its stored captions and replies. It must change whenever they could: with weights, prompts or code.
  std::string identity;

  int batch_size = 1;  // The most requests in one call of `answer`.
  bool sees = true;
  bool takes_video = false;
  bool is_small = false;  // Too small to summarise, or to cite what it read by number.
  int image_size = 768;   // Frames with a longer side than this are made smaller.
  int image_tokens = 256;
  int context_tokens = 32768;
};

}  // namespace vidask
