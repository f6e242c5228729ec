#include "vidask/own_model.h"

#include "api/engine_state.h"
#include "models/own_chat_model.h"

namespace vidask {

void Engine::State::put(const std::string& name, const std::shared_ptr<models::ChatModel>& model) {
  shelf({});
  // The shelves share their models, but each has its own wrappers around one that this may replace.
  for (timeline::ModelShelf& each : shelves_) each.put(name, model);
}

std::string Engine::add_model(const std::string& label, const OwnModel& model) {
  std::string name = std::string(models::own_model_prefix) + label;
  state_->put(name, models::open_own_model(model));
  return name;
}

}  // namespace vidask
