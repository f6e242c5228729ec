#pragma once

#include <functional>
#include <semaphore>

#include "server/response_cache.h"
#include "vidask/playback.h"

namespace vidask::server {

// What a page needs to show a file. Only a few are decoded at once, so that other requests stay quick. Thread-safe.
class Player {
 public:
  // Gives the file that a request is about, or throws.
  using Locate = std::function<fs::path(const Request&)>;

  Player();

  // Under `prefix`: /media, /file, /pieces/{track}/{number}, /still and /clip.
  void add_routes(Api& api, const std::string& prefix, const Locate& locate);

  // The shape Media.
  Response describe(const fs::path& file);
  // For the path's {track} and {number}. Its header Vidask-Offset is Piece::offset.
  Response piece(const fs::path& file, const Request& request);

 private:
  Response cached(const fs::path& file, const std::string& what, const Request& request,
                  const std::function<Response()>& make);
  Response in_turn(const Request& request, const std::function<Response()>& make);

  ResponseCache cache_{256'000'000};
  std::counting_semaphore<> decoders_;
};

void define_media_shape(Api& api);
// Differs once the file has been written to. Empty if it is gone.
std::string version_of(const fs::path& file);

}  // namespace vidask::server
