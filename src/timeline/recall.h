#pragma once

#include <span>
#include <string>
#include <vector>

#include "timeline/video.h"

namespace vidask::timeline {

// The text encoder's vector for each of a video's captions or lines of speech. They are stored with the video, so a
// question is embedded with the model itself.
std::vector<models::Embedding> text_vectors(const Context& context, const Video& video,
                                            std::span<const std::string> texts);

// The frames on screen at `times`, which may be in any order, as the chat model called `model` keeps them. Those that
// are not in the store's cache are decoded, encoded and cached. Throws ErrorCode::bad_input for a time with no frame.
std::vector<models::EncodedImage> encoded_frames(const Context& context, const Video& video, const std::string& model,
                                                 std::span<const double> times);

}  // namespace vidask::timeline
