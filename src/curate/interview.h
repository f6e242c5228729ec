#pragma once

#include <functional>
#include <string>
#include <vector>

#include "answer/exchange.h"
#include "timeline/video.h"
#include "vidask/curation.h"

namespace vidask::curate {

// Where two models work in turn, each takes so many questions at a time, so that results come early.
inline constexpr std::size_t batch_size = 200;

// Frames of a video, as one model keeps them.
struct Frames {
  std::string subject;
  std::vector<double> times;
  std::vector<models::EncodedImage> images;
};

// `count` times, at the middles of equal parts.
std::vector<double> spread_over(TimeSpan span, int count);

// One chat model at work on many videos or questions, with as many requests in flight as it has room for.
class Interview {
 public:
  using Replies = answer::Task<std::vector<std::string>>;

  // Loads the model.
  Interview(const timeline::Context& context, const std::string& name, StepResult& result);

  const Author& author() const { return author_; }
  bool is_small() const { return model_.abilities().is_small; }
  bool sees() const { return model_.image_fit().has_value(); }
  // Whether it goes on from a request's reply_prefix.
  bool continues() const { return model_.abilities().weighs_choices; }

  // Up to `count` from all over the video, and half as many again from `closer`. Throws if the model cannot see.
  Frames frames_of(const ProjectVideo& video, int count, const std::optional<TimeSpan>& closer = {});

  // The text of each reply, without any line that was cut short. Throws if a request was not served.
  Replies ask(std::vector<models::ChatRequest> requests);
  answer::Task<std::string> ask_one(models::ChatRequest request);

  // Runs work(0) to work(count - 1). One that fails, fails alone: it is a problem of subject(i).
  void for_each(const std::string& task, std::size_t count, const std::function<std::string(std::size_t)>& subject,
                const std::function<answer::Task<>(std::size_t)>& work);

 private:
  answer::Task<> alone(answer::Task<> work, std::string subject, Progress& progress);

  const timeline::Context& context_;
  std::string name_;
  models::ChatModel& model_;
  Author author_;
  answer::Exchange exchange_;
  StepResult& result_;
};

// Each frame under its number, from 1, and then the text.
models::ChatRequest request_of(const Frames& frames, const std::string& text, int max_tokens);

// As problems name it.
inline std::string subject_of(const Item& item) { return "question " + std::to_string(item.id); }

}  // namespace vidask::curate
