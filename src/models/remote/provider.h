#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/chat_model.h"
#include "models/remote/facts.h"
#include "models/remote/link.h"
#include "vidask/services.h"

namespace vidask::models::remote {

struct Target {
  std::string model;
  Address address;
  ServiceSettings settings;
};

// One attempt at a request.
struct Order {
  const ChatRequest& request;
  const Facts& facts;
  int max_tokens;  // With room to reason.
  bool streams;
};

// A parameter that a request can do without.
struct Field {
  std::string pointer;          // Its place in the body, such as "/options/seed".
  std::string other_name = {};  // If set, the parameter is needed, and may go by this name instead.
};

struct Call {
  std::string target;
  Json body;
  std::vector<Field> fields;
  bool streams_bare_lines = false;  // And not server-sent events.
};

// A reply, as far as it has come.
struct Draft {
  std::string text;
  bool has_reasoned = false;
  std::optional<Reply::Finish> finish;
  std::string problem;
  std::optional<int> prompt_tokens;
  std::optional<int> reply_tokens;
  double log_probability = 0;
  int weighed_tokens = 0;

  void refuse(std::string why);
  // Adds a list of objects that each have a "logprob".
  void weigh(const Json& tokens);
};

// One protocol. Called from several threads at once.
class Provider {
 public:
  virtual ~Provider() = default;

  virtual Headers headers() const = 0;
  virtual Facts defaults() const = 0;
  // Asks the server. Runs no model.
  virtual void discover(Link& link, Facts& facts) const = 0;
  virtual Call call(const Order& order, Link& link) = 0;
  // Takes in a whole reply, or one event of a stream.
  virtual void read(const Json& event, Draft& draft) const = 0;
};

// `target` must outlive the provider.
std::unique_ptr<Provider> make_openai(const Target& target);
std::unique_ptr<Provider> make_ollama(const Target& target);
std::unique_ptr<Provider> make_anthropic(const Target& target);
std::unique_ptr<Provider> make_gemini(const Target& target);

// A model with fewer parameters is too small to summarise.
inline constexpr double fewest_large_parameters = 1e9;

// The message's parts, with neighbouring texts joined and blank ones left out, which some services reject.
std::vector<PromptPart> joined_parts(const Message& message);
// Those parts as a list: a text is `text_part` with a member "text", and a picture is made from its JPEG in base64.
Json list_parts(const Message& message, Json text_part, Json (&picture_part)(const std::string&));
// The text of the messages that have Role::system.
std::string system_text(const ChatRequest& request);
const char* role_name(Message::Role role);
// "low", "medium" or "high"; null for the other two.
const char* effort_name(ServiceSettings::Reasoning reasoning);

// Sets the temperature in the object at `pointer`, and top-p and the seed if they matter and have a name.
void add_sampling(Call& call, const std::string& pointer, const Sampling& sampling, const char* top_p,
                  const char* seed);
void add_field(Call& call, const std::string& pointer, Json value);

std::string without_suffix(const std::string& path, std::string_view suffix);
Headers bearer(const std::string& key);

}  // namespace vidask::models::remote
