#include "answer/desk.h"

#include <algorithm>

#include "base/error.h"

namespace vidask::answer {
namespace {

using models::ChatRequest;

struct Draft {
  ChatRequest request;  // Its images are null.
  Picks frames;
};

Draft draft_of(const Desk& desk, const Script& script, const Question& question, ChatRequest request) {
  Prompt prompt = desk.prompts.fill(script, desk.material, question);
  request.messages = {std::move(prompt.message)};
  request.messages.insert(request.messages.end(), script.turns.begin(), script.turns.end());
  request.subject = desk.material.subject;
  request.weigh_images &= !prompt.frames.empty();
  if (script.sends_file) {
    request.video = desk.material.file;
    if (request.video) request.video->fps = desk.options.fps;
  }
  return {std::move(request), std::move(prompt.frames)};
}

// Gives the tokens of the prompt and its reply.
int check_draft(const Desk& desk, const Draft& draft) {
  const models::ChatModel& model = desk.models.chat;
  if (!draft.frames.empty()) require_sight(model);
  if (!draft.frames.empty() && !desk.material.images) {
    fail(ErrorCode::usage, "there is no video to take frames from; use --strategy standard");
  }
  if (const int most = model.abilities().max_images; std::cmp_greater(draft.frames.size(), most)) {
    fail(ErrorCode::limit, "the prompt has {} frames, but the model takes {} in a request; {}, or raise --max-images",
         draft.frames.size(), most, desk.way_to_shorten);
  }
  const int tokens = model.count_tokens(draft.request);
  if (tokens + draft.request.max_tokens > desk.context_tokens) {
    fail(ErrorCode::limit,
         "the prompt has {} tokens and the reply up to {}, but the model holds only {}; shorten the question, or {}",
         tokens, draft.request.max_tokens, desk.context_tokens, desk.way_to_shorten);
  }
  return tokens + draft.request.max_tokens;
}

std::vector<double> times_of(const Material& material, const Picks& frames) {
  std::vector<double> times;
  for (const std::size_t i : frames) times.push_back(material.captions[i].frame_time);
  return times;
}

ChatRequest finished(Desk& desk, Draft draft) {
  desk.longest_request = std::max(desk.longest_request, check_draft(desk, draft));
  if (draft.frames.empty()) return std::move(draft.request);

  const std::vector<models::EncodedImage> images = desk.material.images(times_of(desk.material, draft.frames));
  auto image = images.begin();
  for (models::PromptPart& part : draft.request.messages.front().parts) {
    if (std::holds_alternative<models::EncodedImage>(part)) part = *image++;
  }
  return std::move(draft.request);
}

}  // namespace

void require_sight(const models::ChatModel& model) {
  if (!model.image_fit()) {
    fail(ErrorCode::usage, "the model reads only text, so it cannot be shown frames; use --strategy standard");
  }
}

int Desk::excess(const Script& script, int reply_tokens) const {
  return models.chat.count_tokens(draft_of(*this, script, question, {}).request) + reply_tokens - context_tokens;
}

void Desk::check(const Script& script, int reply_tokens) const {
  check_draft(*this, draft_of(*this, script, question, {.max_tokens = reply_tokens}));
}

ChatRequest Desk::request(const Script& script, ChatRequest settings) {
  return request(script, question, std::move(settings));
}

void Desk::note_frames_seen(Picks captions) {
  frames_seen = std::move(captions);
  if (!frames_seen.empty()) answer.frames_shown = times_of(material, frames_seen);
}

ChatRequest Desk::request(const Script& script, const Question& reworded, ChatRequest settings) {
  Draft draft = draft_of(*this, script, reworded, std::move(settings));
  note_frames_seen(draft.frames);
  return finished(*this, std::move(draft));
}

ChatRequest Desk::aside(const Script& script, const Question& reworded, ChatRequest settings) {
  return finished(*this, draft_of(*this, script, reworded, std::move(settings)));
}

Task<std::vector<models::Reply>> Desk::ask(std::vector<ChatRequest> requests, TextSink sink) {
  using enum models::Reply::Finish;
  models.observer.throw_if_cancelled();
  std::vector<models::Reply> replies = co_await exchange.ask(std::move(requests), std::move(sink));
  for (const models::Reply& reply : replies) {
    answer.prompt_tokens += reply.prompt_tokens;
    answer.reply_tokens += reply.reply_tokens;
  }
  for (const models::Reply& reply : replies) {
    if (reply.finish == overflow) throw Overflow(reply.problem, std::exchange(longest_request, 0));
    if (reply.finish == refused) throw Refusal(ErrorCode::network, reply.problem);
    if (reply.finish == failed) throw Error(ErrorCode::network, reply.problem);
  }
  co_return replies;
}

}  // namespace vidask::answer
