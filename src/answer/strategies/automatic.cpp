#include "answer/strategies/strategies.h"

namespace vidask::answer {

Task<> answer_automatically(Desk& desk) {
  return desk.models.chat.image_fit() && desk.material.images ? answer_from_frames(desk) : answer_from_captions(desk);
}

}  // namespace vidask::answer
