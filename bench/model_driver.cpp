// Runs vidask's models on given pixels and tokens, so that scripts can time them and compare them with references.
// Usage: model_driver THREADS fast|full. Each line of input is a JSON request, and gets one line in reply.
#include <cstring>
#include <iostream>
#include <map>

#include "base/stopwatch.h"
#include "formats/json.h"
#include "kernels/panel_product.h"
#include "kernels/rows.h"
#include "models/local/local_chat.h"

namespace vidask {
namespace {

std::vector<Image> read_images(const Json& request, const ImageFit& fit) {
  const std::string bytes = read_file(request.at("pixels").get<std::string>(), std::size_t{1} << 32);
  const std::ptrdiff_t size = std::ptrdiff_t{3} * fit.width * fit.height;
  std::vector<Image> images;
  for (auto next = bytes.begin(); bytes.end() - next >= size; next += size) {
    images.push_back({fit.width, fit.height, {next, next + size}});
  }
  return images;
}

models::Message message_of(const Json& turn) {
  using enum models::Message::Role;
  const std::string role = turn.at("role");
  return {role == "system" ? system : role == "user" ? user : assistant, {turn.at("content").get<std::string>()}};
}

void write_floats(const Json& request, const std::vector<std::vector<float>>& rows) {
  std::ofstream out(request.at("floats").get<std::string>(), std::ios::binary);
  for (const std::vector<float>& row : rows) {
    out.write(reinterpret_cast<const char*>(row.data()), std::ssize(row) * 4);
  }
}

template <class Task>
double least_seconds(ThreadPool& pool, const Task& task) {
  double least = 1e9;
  for (int round = 0; round < 10; ++round) {
    const Stopwatch watch;
    pool.for_each(pool.size(), task);
    least = std::min(least, watch.seconds());
  }
  return least;
}

// oneDNN's 8-bit product on data that stays in the cache.
double peak_operations(ThreadPool& pool) {
  constexpr int repeats = 2000;
  constexpr int rows = 96;
  const kernels::PanelProduct product{Precision::fast, 768};
  const double seconds = least_seconds(pool, [&](std::size_t) {
    const std::vector input(static_cast<std::size_t>(rows) * product.depth, std::byte{1});
    kernels::Buffer panel;
    kernels::Buffer sums;
    std::fill_n(panel.hold<std::byte>(product.panel_bytes()), product.panel_bytes(), std::byte{1});
    float* output = sums.matrix(rows, product.width).data;
    for (int i = 0; i < repeats; ++i) product.multiply(input.data(), rows, panel.data(), output);
  });
  return 2.0 * rows * product.depth * product.width * repeats * pool.size() / seconds;
}

// The C library's search for a byte that is not there, through far more memory than the cache holds.
double peak_reading(ThreadPool& pool) {
  const std::size_t each = (std::size_t{1} << 30) / pool.size();
  kernels::Buffer memory;
  std::fill_n(memory.hold<char>(each * pool.size()), each * pool.size(), 1);
  std::atomic<bool> found = false;
  const double seconds = least_seconds(
      pool, [&](std::size_t part) { found = std::memchr(memory.data() + part * each, 0, each) != nullptr; });
  return static_cast<double>(each * pool.size()) / seconds;
}

class Driver {
 public:
  Driver(int threads, Precision precision) : pool_(threads), runtime_{pool_, precision} {}

  Json answer(const Json& request) {
    if (request.contains("limits")) {
      return {{"operations_per_second", peak_operations(pool_)}, {"bytes_per_second", peak_reading(pool_)}};
    }
    const std::string name = request.at("model");
    if (request.contains("chats"))
      return chat(request, dynamic_cast<models::LocalChat&>(loaded(chat_models_, name, models::load_chat_model)));
    if (request.contains("texts")) {
      return embed(request, loaded(text_encoders_, name, models::load_text_encoder),
                   request["texts"].get<std::vector<std::string>>());
    }
    models::FrameEncoder& encoder = loaded(frame_encoders_, name, models::load_frame_encoder);
    return embed(request, encoder, read_images(request, encoder.image_fit()));
  }

 private:
  template <class Model>
  using Loaded = std::map<std::string, std::unique_ptr<Model>>;

  template <class Model, class Load>
  Model& loaded(Loaded<Model>& models, const std::string& name, const Load& load) {
    if (!models[name]) models[name] = load(name, runtime_);
    return *models[name];
  }

  template <class Encoder, class Inputs>
  static Json embed(const Json& request, Encoder& encoder, const Inputs& inputs) {
    const Stopwatch watch;
    const std::vector<models::Embedding> embeddings = encoder.embed(inputs);
    const double seconds = watch.seconds();
    write_floats(request, embeddings);
    return {{"seconds", seconds}};
  }

  // A chat has "parts" (texts, and numbers of pictures), and either "forced" tokens, whose logits are written, or a
  // "length" to generate. The end token does not stop it, so that a peer can be given the same amount of work.
  // It may have "earlier" turns, each with a "role" and a "content", and a "reply_prefix".
  static Json chat(const Json& request, models::LocalChat& model) {
    const std::optional<ImageFit> fit = model.image_fit();
    const std::vector<Image> images = fit ? read_images(request, *fit) : std::vector<Image>();
    const Json& chats = request["chats"];
    std::vector<std::vector<int>> prompts;
    std::vector<std::vector<int>> replies(chats.size());
    std::vector<std::vector<float>> logits(chats.size());
    double encoding = 0;
    const Stopwatch watch;
    const auto next = [&]() -> std::optional<nn::Generation> {
      const std::size_t index = prompts.size();
      if (index == chats.size()) return std::nullopt;
      const Stopwatch encoding_watch;
      models::Message message;
      for (const Json& part : chats[index].at("parts")) {
        message.parts.push_back(part.is_string() ? models::PromptPart(part.get<std::string>())
                                                 : model.encode(images.at(part)));
      }
      encoding += encoding_watch.seconds();
      models::ChatRequest asked{.reply_prefix = chats[index].value("reply_prefix", "")};
      for (const Json& turn : chats[index].value("earlier", Json::array())) asked.messages.push_back(message_of(turn));
      asked.messages.push_back(std::move(message));
      nn::Prompt prompt = model.prompt_for(asked);
      prompts.push_back(prompt.tokens);
      const auto forced = chats[index].value("forced", std::vector<int>());
      const std::size_t length = chats[index].value("length", forced.size());
      const auto choose = [&, index, forced, length](std::span<float> scores) {
        std::vector<int>& reply = replies[index];
        if (!forced.empty()) logits[index].insert(logits[index].end(), scores.begin(), scores.end());
        reply.push_back(forced.empty() ? kernels::index_of_largest(scores) : forced[reply.size()]);
        return reply.size() < length ? std::optional(reply.back()) : std::nullopt;
      };
      return nn::Generation{.prompt = std::move(prompt),
                            .choose = choose,
                            .on_end = [](auto) {},
                            .most_tokens = static_cast<int>(length)};
    };
    model.generator().run(next);
    const double seconds = watch.seconds();
    write_floats(request, logits);
    return {{"seconds", seconds}, {"encoding_seconds", encoding}, {"prompts", prompts}, {"replies", replies}};
  }

  ThreadPool pool_;
  models::Runtime runtime_;
  Loaded<models::ChatModel> chat_models_;
  Loaded<models::FrameEncoder> frame_encoders_;
  Loaded<models::TextEncoder> text_encoders_;
};

}  // namespace
}  // namespace vidask

int main(int count, char** arguments) try {
  using namespace vidask;
  if (count != 3) throw Error(ErrorCode::usage, "usage: model_driver THREADS fast|full");
  Driver driver(std::stoi(arguments[1]), std::string(arguments[2]) == "full" ? Precision::full : Precision::fast);
  for (std::string line; std::getline(std::cin, line);) {
    std::cout << to_json_text(driver.answer(parse_json(line, "the request"))) << '\n' << std::flush;
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
