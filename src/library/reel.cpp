#include "library/reel.h"

#include <algorithm>

namespace vidask::library {
namespace {

constexpr double seconds_around_lead = 5;
// So that nothing in one video seems to come just before something in the next.
constexpr double seconds_between_videos = 60;

bool is_near(TimeSpan span, const Lead& lead) {
  return std::ranges::any_of(lead.spans, [&](TimeSpan found) {
    return span.start < found.end + seconds_around_lead && span.end > found.start - seconds_around_lead;
  });
}

}  // namespace

Reel::Reel() {
  material_.images = [this](const std::vector<double>& times) { return images_at(times); };
}

void Reel::add(const Lead& lead, std::string name, answer::Material whole) {
  const double offset = videos_.empty() ? 0 : material_.duration + seconds_between_videos;
  for (const auto track : {&answer::Material::captions, &answer::Material::speech, &answer::Material::screen_text}) {
    for (answer::Passage& passage : whole.*track) {
      if (!is_near(passage.span, lead)) continue;
      for (double* time : {&passage.span.start, &passage.span.end, &passage.frame_time}) {
        own_times_[*time + offset] = *time;
        *time += offset;
      }
      whole.duration = std::max(whole.duration, passage.span.end - offset);
      (material_.*track).push_back(std::move(passage));
    }
  }
  material_.duration = offset + whole.duration;
  material_.subject += (videos_.empty() ? "" : " ") + whole.subject;
  material_.parts.push_back({std::move(name), offset});
  videos_.push_back({lead.path, std::move(whole.images)});
}

Reel::Place Reel::place_of(double time) const {
  const answer::Material::Part& part = material_.part_at(time);
  const auto known = own_times_.find(time);
  return {static_cast<std::size_t>(&part - material_.parts.data()),
          known != own_times_.end() ? known->second : time - part.start};
}

std::vector<models::EncodedImage> Reel::images_at(const std::vector<double>& times) const {
  std::map<std::size_t, std::vector<double>> wanted;
  for (const double time : times) wanted[place_of(time).video].push_back(place_of(time).time);
  std::map<std::size_t, std::vector<models::EncodedImage>> fetched;
  for (const auto& [video, own] : wanted) fetched[video] = videos_[video].images(own);

  std::vector<models::EncodedImage> images;
  std::map<std::size_t, std::size_t> taken;
  for (const double time : times) {
    const std::size_t video = place_of(time).video;
    images.push_back(fetched[video][taken[video]++]);
  }
  return images;
}

void Reel::restore(Answer& answer) const {
  for (Evidence& evidence : answer.evidence) {
    evidence.path = videos_[place_of(evidence.start).video].path;
    evidence.start = place_of(evidence.start).time;
    evidence.end = place_of(evidence.end).time;
    if (evidence.frame_time) evidence.frame_time = place_of(*evidence.frame_time).time;
  }
  for (double& time : answer.frames_shown) time = place_of(time).time;
}

}  // namespace vidask::library
