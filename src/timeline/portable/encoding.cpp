#include "timeline/portable/encoding.h"

#include <bit>
#include <cstring>

#include "base/error.h"

namespace vidask::timeline {
namespace {

static_assert(std::endian::native == std::endian::little);

using store::PortableTimeline;
using store::PortableTrack;
using Count = std::uint32_t;

template <class Value, class Struct>
concept Is = std::same_as<std::remove_const_t<Value>, Struct>;

// Each lists a struct's members in the file's order. A change here is a new format.
auto members(Is<TimeSpan> auto& span) { return std::tie(span.start, span.end); }
auto members(Is<Segment> auto& segment) { return std::tie(segment.start, segment.end, segment.text); }
auto members(Is<store::Moment> auto& moment) { return std::tie(moment.span, moment.frames, moment.opens_shot); }
auto members(Is<store::KeyedVector> auto& vector) { return std::tie(vector.first, vector.second); }
auto members(Is<PortableTrack::Caption> auto& caption) { return std::tie(caption.frames, caption.text); }
auto members(Is<PortableTrack::Image> auto& image) { return std::tie(image.time, image.bytes); }
auto members(Is<PortableTimeline::File> auto& file) { return std::tie(file.path, file.stamp); }

auto members(Is<PortableTrack> auto& track) {
  auto& state = track.state;
  return std::tie(track.kind, track.recipe, state.finished, state.until, state.cut_short, state.origin, state.language,
                  track.damage, track.segments, track.moments, track.captions, track.vectors, track.images);
}

auto members(Is<PortableTimeline> auto& timeline) {
  return std::tie(timeline.hash, timeline.path, timeline.description.duration, timeline.description.streams,
                  timeline.files, timeline.tracks);
}

template <class Value>
concept ListOfNumbers = std::is_arithmetic_v<typename Value::value_type>;

template <class Value>
void write(const Value& value, std::string& out) {
  if constexpr (std::is_arithmetic_v<Value>) {
    out.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (ListOfNumbers<Value>) {
    write(static_cast<Count>(value.size()), out);
    out.append(reinterpret_cast<const char*>(value.data()), std::span(value).size_bytes());
  } else if constexpr (std::ranges::range<Value>) {
    write(static_cast<Count>(value.size()), out);
    for (const auto& element : value) write(element, out);
  } else {
    std::apply([&](const auto&... member) { (write(member, out), ...); }, members(value));
  }
}

std::string_view take(std::size_t size, std::string_view& in) {
  if (size > in.size()) fail(ErrorCode::bad_input, "it ends before its last value");
  const std::string_view taken = in.substr(0, size);
  in.remove_prefix(size);
  return taken;
}

// No count is believed: memory is taken only for bytes that are there.
template <class Value>
void read(Value& value, std::string_view& in) {
  if constexpr (std::same_as<Value, bool>) {
    value = take(1, in).front() != 0;
  } else if constexpr (std::is_arithmetic_v<Value>) {
    const std::string_view bytes = take(sizeof value, in);
    std::memcpy(&value, bytes.data(), bytes.size());
  } else if constexpr (std::ranges::range<Value>) {
    Count count = 0;
    read(count, in);
    if constexpr (ListOfNumbers<Value>) {
      const std::string_view bytes = take(count * sizeof(typename Value::value_type), in);
      value.resize(count);
      if (count > 0) std::memcpy(value.data(), bytes.data(), bytes.size());
    } else {
      while (value.size() < count) read(value.emplace_back(), in);
    }
  } else {
    std::apply([&](auto&... member) { (read(member, in), ...); }, members(value));
  }
}

}  // namespace

std::string encode(const PortableTimeline& timeline) {
  std::string bytes;
  write(timeline, bytes);
  return bytes;
}

PortableTimeline decode(std::string_view bytes) {
  PortableTimeline timeline;
  read(timeline, bytes);
  if (!bytes.empty()) fail(ErrorCode::bad_input, "it goes on after its last value");
  return timeline;
}

}  // namespace vidask::timeline
