// Fills a store's search index with hours of made-up video: 20 captions and 10 lines of speech a minute.
// A passage joins two clauses from a pool, and its vector mixes theirs, so the text encoder runs only on the pool.
// The video in the middle holds one line that is like no other.

#include <array>
#include <format>
#include <iostream>
#include <random>

#include "base/cpu_count.h"
#include "library/search/search_index.h"

namespace {

using namespace vidask;

using Words = std::initializer_list<const char*>;
const Words subjects = {"man",  "man", "woman", "woman", "person", "child",  "dog",
                        "girl", "cat", "crowd", "chef",  "robot",  "driver", "horse"};
const Words verbs = {"stands near", "walks past", "looks at", "holds", "sits on", "talks about", "points to", "paints"};
const Words colours = {"red", "blue", "white", "black", "green", "large", "small", "old", "wooden"};
const Words things = {"car", "table", "door", "bottle", "screen", "tree", "boat", "book", "wall", "phone", "bicycle"};
const Words places = {"in a room",    "in the kitchen", "on a street", "in a forest", "at the beach",
                      "in an office", "on a stage",     "in the snow", "at night"};
constexpr const char* planted = "The lighthouse keeper hid the brass telescope under the stairs.";

class Writer {
 public:
  explicit Writer(models::TextEncoder& encoder) : clauses_(1500) {
    for (std::string& clause : clauses_) {
      for (const char* word : {"a", any(subjects), any(verbs), "the", any(colours), any(things), any(places)}) {
        clause += std::string(word) + ' ';
      }
    }
    clauses_.emplace_back(planted);
    vectors_ = encoder.embed(clauses_);
  }

  store::SearchUpdate hour(bool with_planted_line) {
    store::SearchUpdate update;
    for (const auto source : {store::Passage::Source::caption, store::Passage::Source::speech}) {
      const int seconds = source == store::Passage::Source::caption ? 3 : 6;
      for (int start = 0; start < 3600; start += seconds) add(update, {{start + 0.0, start + seconds + 0.0}, source});
    }
    if (with_planted_line) {
      library::add_to(update, {{1800, 1804}, store::Passage::Source::speech, planted}, vectors_.back());
    }
    return update;
  }

 private:
  const char* any(Words words) { return words.begin()[random_() % words.size()]; }

  void add(store::SearchUpdate& update, store::Passage passage) {
    const std::size_t first = random_() % (clauses_.size() - 1);
    const std::size_t second = random_() % (clauses_.size() - 1);
    // Names follow Zipf's law over a vocabulary of 160,000.
    const auto name = static_cast<int>(std::exp(std::uniform_real_distribution(0.0, 12.0)(random_)));
    passage.text = std::format("{}while {}with name{}.", clauses_[first], clauses_[second], name);
    models::Embedding vector = vectors_[first];
    for (std::size_t i = 0; i < vector.size(); ++i) vector[i] += 0.7F * vectors_[second][i];
    library::add_to(update, std::move(passage), vector);
  }

  std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed): the same library every time.
  std::vector<std::string> clauses_;
  std::vector<models::Embedding> vectors_;
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: make_library FOLDER HOURS\n";
    return 2;
  }
  const fs::path folder = argv[1];
  const int hours = std::stoi(argv[2]);
  ThreadPool pool(usable_cpus());
  timeline::ModelShelf shelf(pool, Precision::fast);
  auto& encoder = shelf.get<models::TextEncoder>(ModelNames().text_encoder);
  Writer writer(encoder);

  store::Store store(folder / "store", 0);
  store::SearchTables tables(store);
  for (int hour = 0; hour < hours; ++hour) {
    const fs::path file = folder / "videos" / std::format("{:04}.mp4", hour);
    replace_file(file, file.string());
    const store::Video video = store.identify(file, [] { return store::Description{3600}; });
    tables.mark_indexed(video.id, "");
    tables.update(video.id, encoder.identity(), [&](auto&&...) { return writer.hour(hour == hours / 2); }, {});
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
