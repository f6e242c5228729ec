// Ollama's native API, which unlike its /v1 can be told the window, and not to cut a prompt.

#include <algorithm>

#include "formats/base64.h"
#include "models/remote/provider.h"

namespace vidask::models::remote {
namespace {

bool lists(const Json& array, const char* word) { return std::ranges::find(array, Json(word)) != array.end(); }

// Ollama puts a message's pictures before its text, so each picture starts a message, which keeps the order.
void append(Json& messages, const Message& message) {
  bool is_open = false;
  for (const PromptPart& part : joined_parts(message)) {
    const auto* text = std::get_if<std::string>(&part);
    if (!is_open || text == nullptr) messages.push_back({{"role", role_name(message.role)}, {"content", ""}});
    is_open = true;
    if (text != nullptr) {
      messages.back()["content"] = *text;
    } else {
      messages.back()["images"].push_back(base64(*std::get<EncodedImage>(part)));
    }
  }
}

class Ollama : public Provider {
 public:
  explicit Ollama(const Target& target)
      : target_(target), root_(without_suffix(without_suffix(target.address.path(), "/v1"), "/api") + "/api") {}

  Headers headers() const override { return bearer(target_.address.key()); }

  // The server sets memory aside for the whole window, so the default is what 16 pictures and their speech need.
  Facts defaults() const override { return {.context_tokens = 16'384, .max_images = INT_MAX, .image_tokens = 768}; }

  void discover(Link& link, Facts& facts) const override {
    const Json shown = link.send(Link::Method::post, root_ + "/show", to_json_text({{"model", target_.model}})).body;
    const Json& info = at(shown, "model_info");
    const int trained = count_at(info, text_at(info, "general.architecture") + ".context_length").value_or(INT_MAX);
    facts.context_tokens = std::min(facts.context_tokens, trained);
    const Json& parameters = at(info, "general.parameter_count");
    facts.is_small = parameters.is_number() && parameters < fewest_large_parameters;
    if (const Json& able = array_at(shown, "capabilities"); !able.empty()) facts.sees = lists(able, "vision");
    if (lists(array_at(shown, "details/families"), "mllama")) facts.max_images = 1;
  }

  Call call(const Order& order, Link& /*link*/) override {
    Call call{.target = root_ + "/chat",
              .body = {{"model", target_.model},
                       {"stream", order.streams},
                       {"truncate", false},
                       {"shift", false},
                       // The same for every request, since a change reloads the model.
                       {"options", {{"num_ctx", order.facts.context_tokens}, {"num_predict", order.max_tokens}}}},
              .streams_bare_lines = order.streams};
    for (const Message& message : order.request.messages) append(call.body["messages"], message);
    add_sampling(call, "/options", order.request.sampling, "top_p", "seed");
    if (order.request.wants_confidence) add_field(call, "/logprobs", true);
    if (const char* effort = effort_name(target_.settings.reasoning)) add_field(call, "/think", effort);
    if (target_.settings.reasoning == ServiceSettings::Reasoning::off) add_field(call, "/think", false);
    return call;
  }

  void read(const Json& event, Draft& draft) const override {
    draft.text += text_at(event, "message/content");
    draft.has_reasoned |= !text_at(event, "message/thinking").empty();
    draft.weigh(at(event, "logprobs"));
    if (at(event, "done") != true) return;
    draft.finish = text_at(event, "done_reason") == "length" ? Reply::Finish::length : Reply::Finish::stop;
    draft.prompt_tokens = count_at(event, "prompt_eval_count");
    draft.reply_tokens = count_at(event, "eval_count");
  }

 private:
  const Target& target_;
  std::string root_;
};

}  // namespace

std::unique_ptr<Provider> make_ollama(const Target& target) { return std::make_unique<Ollama>(target); }

}  // namespace vidask::models::remote
