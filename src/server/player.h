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

  // With no `stills`, frames are kept only in memory.
  explicit Player(StillCache* stills = nullptr);

  // Under `prefix`: /media, /file, /pieces/{track}/{number}, /still and /clip.
  void add_routes(Api& api, const std::string& prefix, const Locate& locate);

  // Makes the frames that the library and a video's page open with, so that no request waits for them.
  void prepare(const fs::path& file, const std::vector<TimeSpan>& shots, const Observer& observer);

  // The shape Media.
  Response describe(const fs::path& file);
  // For the path's {track} and {number}. Its header Vidask-Offset is Piece::offset.
  Response piece(const fs::path& file, const Request& request);

 private:
  Response still(const fs::path& file, const Request& request);
  std::string make_still(const fs::path& file, std::optional<double> time, int size);
  Response cached(const std::string& key, const Request& request, const std::function<Response()>& make);
  Response in_turn(const Request& request, const std::function<Response()>& make);

  StillCache* stills_;
  ResponseCache cache_{256'000'000};
  std::counting_semaphore<> decoders_;
};

void define_media_shape(Api& api);
// Differs once the file has been written to. Empty if it is gone.
std::string version_of(const fs::path& file);

}  // namespace vidask::server
