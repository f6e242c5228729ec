#pragma once

#include "timeline/context.h"

namespace vidask::timeline {

// A model in the answering role: behind the reply cache, unless the settings turn that off.
inline models::ChatModel& llm_of(const Context& context, const std::string& name) {
  return context.models.answering(name, context.store, context.observer);
}

inline models::ChatModel& llm_of(const Context& context) { return llm_of(context, context.settings.models.llm); }

// For the start of a call that reports ModelShelf::usage(). An earlier dry run's placeholders are forgotten too.
inline void start_counting(const Context& context) {
  context.models.ledger().clear();
  context.store.forget_placeholders();
}

}  // namespace vidask::timeline
