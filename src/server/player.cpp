#include "server/player.h"

#include <algorithm>
#include <memory>
#include <ranges>
#include <utility>

#include "base/cpu_count.h"
#include "base/error.h"
#include "base/formatted.h"
#include "vidask/overview.h"

namespace vidask::server {
namespace {

constexpr int max_still_size = 4096;
constexpr int poster_size = 640;
constexpr int shots_prepared = 16;

std::string key_of(const fs::path& file, const std::string& what) {
  return formatted("{} {} {}", what, version_of(file), file.string());
}

void define_media_shape(Api& api) {
  api.shapes.define("Media", {{"duration", "number"},
                              {"width", "integer", "0 for sound alone"},
                              {"height", "integer"},
                              {"has_sound", "boolean"},
                              {"type", "string?", "Null if a browser must play pieces in place of the file"},
                              {"piece_seconds", "number"},
                              {"max_clip_seconds", "number"}});
}

}  // namespace

PieceName piece_name_in(const Request& request) {
  const std::string& track = request.parts.at("track");
  if (track != "picture" && track != "sound") throw Refusal(400, "usage", "a track is 'picture' or 'sound'");
  return {track == "sound" ? Piece::Track::sound : Piece::Track::picture, request.number("number")};
}

Player::Player(StillCache* stills) : stills_(stills), decoders_(std::max(2, usable_cpus())) {}

Response Player::in_turn(const Request& request, const Make& make) {
  while (!decoders_.try_acquire_for(std::chrono::milliseconds(100))) {
    if (request.is_abandoned()) fail(ErrorCode::cancelled, "cancelled");
  }
  const std::unique_ptr<Player, void (*)(Player*)> turn(this, [](Player* player) { player->decoders_.release(); });
  return make();
}

Response Player::cached(const std::string& key, const Make& make) {
  std::optional<Response> known = cache_.find(key);
  return known ? *std::move(known) : cache_.add(key, make());
}

Response Player::cached_in_turn(const std::string& key, const Request& request, const Make& make) {
  return in_turn(request, [&] { return cached(key, make); });
}

void Player::prepare(const fs::path& file, const std::vector<TimeSpan>& shots, const Observer& observer) {
  if (stills_ == nullptr || shots.empty()) return;
  // Not one of makers_, since its decoder's threads have the low priority of the job that started them.
  std::optional<StillMaker> maker;
  const auto prepare_one = [&](std::optional<double> time, int size) {
    observer.throw_if_cancelled();
    try {
      if (stills_->find(file, time, size)) return;
      if (time && !maker) maker.emplace(file);
      stills_->keep(file, time, size, (time ? maker->make(*time, size) : poster_of(file, size)).jpeg);
    } catch (const Error& error) {
      maker.reset();
      if (error.code() != ErrorCode::bad_input) observer.warn(error.what());  // Indexing has told of any damage.
    }
  };
  prepare_one(std::nullopt, poster_size);
  for (const Thumbnail thumbnail : shots | std::views::take(shots_prepared) | std::views::transform(thumbnail_of))
    prepare_one(thumbnail.at, thumbnail.size);
}

Response Player::still(const fs::path& file, const Request& request) {
  const int size = request.input.value("size", poster_size);
  if (size < 16 || size > max_still_size) fail(ErrorCode::usage, "'size' is from 16 to {}", max_still_size);
  const auto time = request.input.contains("at") ? std::optional(request.input.at("at").get<double>()) : std::nullopt;
  if (time && *time < 0) fail(ErrorCode::usage, "'at' is before the start");

  const std::string key = key_of(file, request.input.dump());
  if (std::optional<Response> known = cache_.find(key)) return *std::move(known);
  if (std::optional<std::string> stored = stills_ != nullptr ? stills_->find(file, time, size) : std::nullopt)
    return cache_.add(key, {*std::move(stored), "image/jpeg"});
  return cached_in_turn(key, request, [&] {
    StillImage made = time ? makers_.make(file, *time, size) : poster_of(file, size);
    if (stills_ != nullptr) stills_->keep(file, time, size, made.jpeg);
    return Response{std::move(made.jpeg), "image/jpeg"};
  });
}

Response Player::describe(const fs::path& file) {
  return cached(key_of(file, "media"), [&] {
    const Playable media = playable(file);
    return json_response({{"duration", media.duration},
                          {"width", media.width},
                          {"height", media.height},
                          {"has_sound", media.has_sound},
                          {"type", media.type.empty() ? Json() : Json(media.type)},
                          {"piece_seconds", Piece::seconds},
                          {"max_clip_seconds", max_clip_seconds}});
  });
}

Response Player::whole(const fs::path& file) {
  return cached(key_of(file, "file"), [&] {
    // This refuses a file that only has a video's name.
    const std::string type = playable(file).type;
    return Response{.type = type.empty() ? "application/octet-stream" : type, .file = file};
  });
}

Response Player::piece(const fs::path& file, PieceName name, const Request& request) {
  const std::string key = key_of(file, formatted("piece {} {}", std::to_underlying(name.track), name.number));
  if (std::optional<Response> known = cache_.find(key)) return *std::move(known);
  return cached_in_turn(key, request, [&] {
    Piece made = piece_of(file, name.track, name.number);
    return Response{.body = std::move(made.bytes),
                    .type = "video/mp4",
                    .headers = {{"Vidask-Offset", formatted("{}", made.offset)}}};
  });
}

void Player::add_routes(Api& api, const std::string& prefix, const Locate& locate) {
  define_media_shape(api);
  api.add({"GET", prefix + "/media", "How to play it", {}, "Media", [this, locate](const Request& request) {
             return describe(locate(request));
           }});

  api.add({"GET",
           prefix + "/file",
           "The file, or ranges of it",
           {},
           "video/mp4 video/webm application/octet-stream",
           [this, locate](const Request& request) { return whole(locate(request)); }});

  api.add({"GET",
           prefix + "/pieces/{track}/{number}",
           "A piece of the 'picture' or 'sound', from 0, as fragmented MP4 that starts at the header Vidask-Offset",
           {},
           "video/mp4",
           [this, locate](const Request& request) { return piece(locate(request), piece_name_in(request), request); }});

  api.add({"GET",
           prefix + "/still",
           "A frame",
           {{"at", "number?", "Without it, a frame that stands for the video"},
            {"size", "integer?", formatted("The most pixels on a side (default: {})", poster_size)}},
           "image/jpeg",
           [this, locate](const Request& request) { return still(locate(request), request); }});

  const auto clip = [this, locate](const Request& request) {
    const fs::path file = locate(request);
    const TimeSpan span{request.input.at("start"), request.input.at("end")};
    return download(in_turn(request, [&] { return Response{clip_bytes(file, span), "video/mp4"}; }),
                    formatted("{}_{:.2f}-{:.2f}.mp4", file.stem().string(), span.start, span.end));
  };
  api.add({"GET",
           prefix + "/clip",
           formatted("Up to {} seconds of it, as a file", max_clip_seconds),
           {{"start", "number"}, {"end", "number"}},
           "video/mp4",
           clip});
}

}  // namespace vidask::server
