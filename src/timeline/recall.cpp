#include "timeline/recall.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/error.h"
#include "formats/hash.h"
#include "timeline/image_cache.h"
#include "timeline/pass.h"

namespace vidask::timeline {

std::vector<models::Embedding> text_vectors(const Context& context, const Video& video,
                                            std::span<const std::string> texts) {
  constexpr std::size_t batch_size = 256;
  const std::string& model = context.settings.models.text_encoder;
  const store::Track track = context.store.track(video.stored, store::Track::Kind::text_vectors,
                                                 context.models.identity<models::TextEncoder>(model, context.observer));
  std::vector<models::Embedding> vectors(texts.size());
  std::vector<std::size_t> missing;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    vectors[i] = context.store.vector(track, fingerprint(texts[i]));
    if (vectors[i].empty()) missing.push_back(i);
  }

  for (std::size_t done = 0; done < missing.size(); done += batch_size) {
    context.observer.throw_if_cancelled();
    const auto batch = std::span(missing).subspan(done, std::min(batch_size, missing.size() - done));
    std::vector<std::string> batch_texts;
    for (const std::size_t i : batch) batch_texts.push_back(texts[i]);
    const auto embedded = context.models.get<models::TextEncoder>(model, context.observer).embed(batch_texts);
    std::vector<store::KeyedVector> keyed;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      vectors[batch[i]] = embedded[i];
      keyed.emplace_back(fingerprint(batch_texts[i]), embedded[i]);
    }
    if (!context.store.is_dry_run()) context.store.add_vectors(track, keyed);
    context.observer.report({"Reading the timeline of " + video.path.filename().string(),
                             static_cast<double>(done + batch.size()), static_cast<double>(missing.size())});
  }
  return vectors;
}

std::vector<models::EncodedImage> encoded_frames(const Context& context, const Video& video, const std::string& model,
                                                 std::span<const double> times) {
  ImageCache cache(context, video, model);
  std::map<double, models::EncodedImage> found;
  for (const double time : times) found.emplace(time, cache.find(time));
  media::AtTimes missing;
  for (const auto& [time, image] : found) {
    if (!image) missing.times.push_back(time);
  }

  if (!missing.times.empty()) {
    require_picture(video);
    Pass<media::Sample> pass(context, video, std::move(missing), {}, "Looking at", as_it_is);
    while (const std::optional<media::Sample> sample = pass.next()) {
      found[sample->wanted] = cache.add(sample->wanted, cache.fit({&sample->frame, 1}).front());
    }
  }

  std::vector<models::EncodedImage> images;
  for (const double time : times) {
    if (!found[time]) fail(ErrorCode::bad_input, "{} has no readable frame at {:.2f} s", video.path.string(), time);
    images.push_back(found[time]);
  }
  return images;
}

}  // namespace vidask::timeline
