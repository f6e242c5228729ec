#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/remote/fault.h"
#include "models/remote/provider.h"

namespace vidask::models::remote {

// What a model turned out to need of its requests.
struct Habits {
  std::map<std::string, std::string> changed;  // From a field's pointer to its new name, or to none if it is dropped.
  int reasoning_room = 0;                      // Tokens on top of those that a request asks for.
  bool cannot_stream = false;
  bool lacks_confidence = false;

  void apply(Call& call) const;
  // Changes the field of `call` that a rejection names. False if it names none that can be changed.
  bool learn_from(const Fault& rejection, const Call& call, bool streamed);
  void merge(const Habits& more);
  // For the user.
  std::vector<std::string> described() const;
};

}  // namespace vidask::models::remote
