#pragma once

#include <climits>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/image.h"
#include "vidask/error.h"
#include "vidask/types.h"

namespace vidask::models {

// A model could not be had. That is no fault of one video or question, so it ends a whole batch.
class ModelUnavailable : public Error {
 public:
  explicit ModelUnavailable(const Error& cause) : Error(cause) {}
};

// What a model keeps of a picture. Only a model with the same identity can read the bytes.
using EncodedImage = std::shared_ptr<const std::string>;

// Text is always plain text: nothing in it can become one of the model's control tokens.
using PromptPart = std::variant<std::string, EncodedImage>;

struct Message {
  enum class Role { system, user, assistant };
  Role role = Role::user;
  std::vector<PromptPart> parts;
};

struct Sampling {
  float temperature = 0;  // 0 takes the likeliest token.
  float top_p = 1;
  std::uint64_t seed = 0;
};

struct Reply {
  enum class Finish {
    stop,      // The model ended its reply.
    length,    // It reached max_tokens.
    loop,      // It was repeating itself and was stopped.
    refused,   // The service declined this request, or filtered its reply.
    overflow,  // The service found the prompt too long, or was seen to cut it.
    failed,    // This request could not be served, retries included. Others may be.
  };

  std::string text;  // Valid UTF-8, trimmed.
  Finish finish = Finish::stop;
  std::string problem;  // For the user, when the request was refused, overflowed or failed.
  int prompt_tokens = 0;
  int reply_tokens = 0;
  bool has_usage = true;   // False when a service did not count the tokens, which are then too few.
  bool is_cached = false;  // The tokens were spent on an earlier request.
  float mean_log_probability = 0;
  // One for each of the request's choices, if the model weighs them; their exponentials add up to 1.
  std::vector<float> choice_log_probabilities;
  // With weigh_images: the share of the reply's attention that each picture got, in prompt order, adding up to 1.
  std::vector<float> image_weights;

  // Whether the model wrote something that can be used.
  bool is_usable() const { return (finish == Finish::stop || finish == Finish::length) && !text.empty(); }
};

// For a service that watches a video itself.
struct WholeVideo {
  std::filesystem::path path;
  std::optional<TimeSpan> range;
  double fps = 0;  // 0 leaves it to the service.
};

struct ChatRequest {
  std::vector<Message> messages;
  std::optional<WholeVideo> video;  // Goes before the first user message's parts.
  std::string subject;              // The content hashes of the videos that this is about, between spaces.
  std::string reply_prefix;         // Words put in the mouth of a model that weighs choices; not part of Reply::text.
  int max_tokens = 256;
  Sampling sampling;
  // When given, the reply is the likeliest of these, read in one step. Each must start with a token of its own, as
  // " A", " B" and " C" do. A model that cannot weigh choices ignores them, and writes up to max_tokens.
  std::vector<std::string> choices;
  bool weigh_images = false;
  bool wants_confidence = false;  // A service gives Reply::mean_log_probability only when asked.
  // For a model that weighs choices: it gives this reply, up to max_tokens, and tells how likely it found it.
  std::string forced_reply;
};

struct ChatJob {
  ChatRequest request;
  std::function<void(Reply)> on_reply;
  // If set, gets the reply's text in valid UTF-8 pieces before on_reply does. May be called from any thread.
  std::function<void(std::string_view)> on_text;
};

struct Abilities {
  bool weighs_choices = true;
  bool takes_video = false;
  bool is_small = true;      // Too small to summarise, or to cite what it read by number.
  int max_images = INT_MAX;  // In one request.
};

// A language model that may also see. Not thread-safe, except for the const members.
class ChatModel {
 public:
  virtual ~ChatModel() = default;

  // Differs whenever the output could: weights, precision.
  virtual std::string identity() const = 0;
  // Nothing for a model that reads only text.
  virtual std::optional<ImageFit> image_fit() const = 0;
  virtual Abilities abilities() const { return {}; }
  // How requests had to be changed for a service to take them, such as "dropped temperature".
  virtual std::vector<std::string> adjustments() const { return {}; }
  virtual int context_tokens() const = 0;
  // The length of the prompt. A null image counts like any other, so a prompt can be sized before it is encoded.
  virtual int count_tokens(const ChatRequest& request) const = 0;

  // `image` must have the size that image_fit() asks for.
  virtual EncodedImage encode(const Image& image) = 0;

  // Answers many requests at a time. `next` is called whenever there is room for one more. When it gives nothing, it
  // is asked again after the next reply, so a reply may queue a retry; the run ends when it gives nothing and no
  // request is in flight. Replies come in any order. Both callbacks run on this thread, may call encode(), and may
  // throw to end the run. A prompt's start is not computed again when the request before it began the same way.
  // A prompt that does not fit the context with its max_tokens throws ErrorCode::limit, or from a service gets
  // Finish::overflow. A fault that every request would meet throws ModelUnavailable.
  virtual void run(const std::function<std::optional<ChatJob>()>& next) = 0;

  // run() for a known list; the replies are in the order of the requests.
  std::vector<Reply> reply_to_all(std::vector<ChatRequest> requests);
  Reply reply_to(ChatRequest request);
};

}  // namespace vidask::models
