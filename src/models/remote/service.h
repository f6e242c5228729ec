#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "models/remote/fault.h"
#include "models/remote/habits.h"
#include "models/remote/provider.h"
#include "models/remote/throttle.h"

namespace vidask::models::remote {

// One remote model: what is known of it, and what its requests share. Thread-safe.
class Service {
 public:
  // Asks the server about the model, unless this is a dry run.
  Service(const RemoteName& name, const ServiceSettings& settings, const Observer& observer);

  const std::string& identity() const { return identity_; }
  const Target& target() const { return target_; }
  const Facts& facts() const { return facts_; }
  Provider& provider() { return *provider_; }
  Throttle& throttle() { return throttle_; }
  Link link(const Observer& observer) const;

  int estimate_tokens(const ChatRequest& request) const;

  Habits habits() const;
  void learn(const Habits& habits);

  // Names the model and its server, adds advice, and holds no secret.
  std::string describe(const Fault& fault) const;
  [[noreturn]] void give_up(const Fault& fault) const;

 private:
  Facts find_facts(const Observer& observer) const;

  Target target_;
  std::string label_;
  std::string identity_;
  std::unique_ptr<Provider> provider_;
  Facts facts_;
  Throttle throttle_;
  mutable std::mutex mutex_;
  Habits habits_;
};

}  // namespace vidask::models::remote
