// How many of exact search's ten nearest passages survive the scan of sign bits, and are then in the first ten by
// their bytes. Each file has one text on a line.

#include <algorithm>
#include <format>
#include <fstream>
#include <iostream>
#include <numeric>

#include "base/cpu_count.h"
#include "library/search/vector_codes.h"
#include "timeline/model_shelf.h"
#include "vidask/settings.h"

namespace {

using namespace vidask;

std::vector<std::string> lines_of(const char* file) {
  std::vector<std::string> lines;
  std::ifstream in(file);
  for (std::string line; std::getline(in, line);) lines.push_back(line);
  return lines;
}

std::vector<std::size_t> best(std::vector<std::size_t> places, const std::vector<float>& scores, std::size_t count) {
  count = std::min(count, places.size());
  std::ranges::partial_sort(places, places.begin() + static_cast<std::ptrdiff_t>(count), std::greater(),
                            [&](std::size_t place) { return scores[place]; });
  places.resize(count);
  return places;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: search_recall PASSAGES QUERIES\n";
    return 2;
  }
  ThreadPool pool(usable_cpus());
  timeline::ModelShelf shelf(pool, Precision::fast);
  auto& encoder = shelf.get<models::TextEncoder>(ModelNames().text_encoder);
  const std::vector<models::Embedding> passages = encoder.embed(lines_of(argv[1]));
  const std::vector<models::Embedding> queries = encoder.embed(lines_of(argv[2]));
  std::string signs;
  for (const models::Embedding& passage : passages) library::append_signs(passage, signs);
  std::vector<std::size_t> all(passages.size());
  std::iota(all.begin(), all.end(), 0);

  std::map<std::size_t, double> found = {{100, 0}, {1000, 0}, {4000, 0}};
  std::vector<float> exact(passages.size());
  std::vector<float> estimates;
  for (const models::Embedding& query : queries) {
    for (const std::size_t i : all) exact[i] = models::cosine(query, passages[i]);
    const std::vector<std::size_t> truth = best(all, exact, 10);
    library::SignScanner(query).estimate(signs, estimates);
    for (auto& [size, count] : found) {
      const std::vector<std::size_t> shortlist = best(all, estimates, size);
      std::vector<float> scores(passages.size());
      for (const std::size_t i : shortlist)
        scores[i] = library::cosine_with_bytes(query, library::to_bytes(passages[i]));
      for (const std::size_t i : best(shortlist, scores, 10)) count += exact[i] >= exact[truth.back()] ? 1 : 0;
    }
  }
  std::cout << passages.size() << " passages, " << queries.size() << " queries\n";
  for (const auto& [size, count] : found) {
    std::cout << std::format("shortlist of {}: recall at 10 is {:.1f}%\n", size, 10 * count / std::ssize(queries));
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
