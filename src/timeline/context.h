#pragma once

#include "store/store.h"
#include "timeline/model_shelf.h"
#include "vidask/observer.h"
#include "vidask/settings.h"

namespace vidask::timeline {

// What every function of this layer works with. Each of them takes what it can from the store, computes and stores the
// rest, and loads a model only when there is work for it.
struct Context {
  store::Store& store;
  ModelShelf& models;
  Settings settings;
  Observer observer;
};

}  // namespace vidask::timeline
