#include "eval/runs/selection.h"

#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "formats/hash.h"

namespace vidask::eval {
namespace {

// Orders `values` by the hashes of their names.
template <class Value>
void draw(std::vector<Value>& values, int seed, const auto& name_of) {
  std::vector<std::pair<std::string, Value>> ranked;
  ranked.reserve(values.size());
  for (const Value value : values) ranked.emplace_back(fingerprint(std::to_string(seed) + ' ' + name_of(value)), value);
  std::ranges::sort(ranked);
  std::ranges::transform(ranked, values.begin(), &std::pair<std::string, Value>::second);
}

// An examples file may give a question another id than the dataset does, or its video another folder or extension.
bool is_same_question(const Item& one, const Item& other) {
  return one.question == other.question && fs::path(one.video).stem() == fs::path(other.video).stem();
}

bool speaks_of_those_above(const std::string& option) {
  return lower_case(trimmed(option, " .")).ends_with("the above");
}

// As "Both A and B" does.
bool names_letters(const std::string& option) {
  const std::string text = ' ' + trimmed(option, " .") + ' ';
  const auto is_letter = [&](std::size_t at) {
    return at > 0 && at + 1 < text.size() && text[at] >= 'A' && text[at] <= 'H' && text[at - 1] == ' ' &&
           text[at + 1] == ' ';
  };
  return std::ranges::any_of(std::initializer_list<std::string_view>{" and ", " or ", " nor "}, [&](auto joiner) {
    const std::size_t at = text.find(joiner);
    return at != std::string::npos && at > 0 && is_letter(at - 1) && is_letter(at + joiner.size());
  });
}

}  // namespace

Items in_seeded_order(std::span<const Item> items, int seed) {
  Items ranked;
  for (const Item& item : items) ranked.push_back(&item);
  draw(ranked, seed, [](const Item* item) { return item->id; });
  return ranked;
}

Items sample_of(const Items& ranked, int limit, const Items& examples) {
  Items sample = ranked;
  std::erase_if(sample, [&](const Item* item) {
    return std::ranges::any_of(examples, [&](const Item* example) { return is_same_question(*item, *example); });
  });
  if (limit > 0 && limit < std::ssize(sample)) sample.resize(limit);
  std::ranges::sort(sample);
  return sample;
}

Record record_of(const Item& item) {
  return {.id = item.id,
          .video = item.video,
          .duration = item.duration.value_or(0),
          .question = item.question,
          .options = item.options,
          .truth = item.answer,
          .true_answers = item.references,
          .types = item.types,
          .true_spans = item.spans};
}

void shuffle_options(Record& record, int seed) {
  const std::vector<std::string> options = record.options;
  if (options.empty() || std::ranges::any_of(options, names_letters)) return;
  std::vector<int>& order = record.option_order;
  order.resize(std::ranges::find_if(options, speaks_of_those_above) - options.begin());
  std::iota(order.begin(), order.end(), 0);
  draw(order, seed, [&](int place) { return record.id + ' ' + std::to_string(place); });
  while (order.size() < options.size()) order.push_back(static_cast<int>(order.size()));

  std::ranges::transform(order, record.options.begin(), [&](int place) { return options[place]; });
  if (record.truth) record.truth = std::ranges::find(order, *record.truth) - order.begin();
}

}  // namespace vidask::eval
