// Indexes one video densely with a scripted captioner, whose weights would otherwise hide any growth.
// Prints the number of captions and the peak resident memory in kilobytes.

#include <sys/resource.h>

#include <iostream>

#include "base/cpu_count.h"
#include "timeline/index.h"
#include "timeline/scripted_models.h"

int main(int argc, char** argv) try {
  using namespace vidask;
  if (argc != 3) {
    std::cerr << "usage: index_densely VIDEO STORE\n";
    return 2;
  }
  const auto captioner = std::make_shared<test::ScriptedCaptioner>();
  // The sizes of the default captioner's input and of what it keeps of a frame.
  captioner->side = 512;
  captioner->image_bytes = sizeof(float) * 64 * 960;

  ThreadPool pool(usable_cpus());
  store::Store store(argv[2], 256 << 20);
  timeline::ModelShelf shelf(pool, Precision::fast);
  timeline::Context context{store, shelf, {.sampling = {.method = SamplingSettings::Method::dense}}};
  shelf.put<models::ChatModel>(context.settings.models.captioner, captioner);
  const timeline::Timeline timeline = timeline::timeline_of(context, argv[1]);

  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  std::cout << timeline.captions.moments.size() << ' ' << usage.ru_maxrss << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
