#include "api/service_options.h"

#include "api/option_makers.h"
#include "models/remote/address.h"

namespace vidask {
namespace {

// What is shown of it, in help or in a run's manifest, holds no secret.
Option base_url(std::string& member) {
  Option option = api::text("base-url", "The server of the models named PROVIDER:NAME", member);
  if (!member.empty()) option.default_text = models::remote::without_secrets(member);
  return option;
}

}  // namespace

Option api::chat_model(const char* name, const char* help, std::string& member) {
  Option option = text(name, help, member);
  option.check = [&member] { models::remote::parse_remote_name(member); };
  option.set = [set = option.set, check = option.check](std::span<const std::string> texts) {
    set(texts);
    check();
  };
  return option;
}

OptionTable api::service_options(ServiceSettings& services) {
  return {
      base_url(services.base_url),
      integer("concurrency", "Remote: the most requests at once to one model", services.concurrency, {1, 512}),
      seconds("timeout", "Remote: the longest that one attempt may take", services.timeout, {0.01, 86400}),
      integer("retries", "Remote: how often a passing fault is tried again", services.retries, {0, 100}),
      integer("context", "Remote: the tokens that the model holds (default: as its server tells)", services.context,
              {64, 1e8, true}),
      integer("max-images", "Remote: the most pictures in one request (default: the provider's limit)",
              services.max_images, {1, 1e5, true}),
      integer("image-size", "Remote: the longer side of a picture, in pixels", services.image_size, {32, 2000}),
      integer("image-tokens", "Remote: the tokens to count for a picture (default: by its size)", services.image_tokens,
              {1, 1e5, true}),
      choice("vision", "Remote: whether the model sees", services.vision, {"auto", "on", "off"}),
      choice("model-size", "Remote: a small model is not asked to cite or to summarise", services.size,
             {"auto", "small", "large"}),
      choice("reasoning", "Remote: how much the model thinks before it replies", services.reasoning,
             {"auto", "off", "low", "medium", "high"}),
      flag("check-usage", "Remote: take too few counted prompt tokens as a prompt that was cut", services.check_usage),
      flag("reply-cache", "Reuse the answering model's reply to an equal request", services.reply_cache),
  };
}

bool is_remote_model(const std::string& name) { return models::remote::parse_remote_name(name).has_value(); }

OptionTable dry_run_options(Settings& settings) {
  return {api::flag("dry-run", "Count the requests and tokens that this would take, and run no chat model",
                    settings.services.dry_run)};
}

}  // namespace vidask
