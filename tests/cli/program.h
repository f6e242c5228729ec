#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "formats/json.h"
#include "support/support.h"

namespace vidask::test {

struct Ending {
  int status = -1;  // As a shell gives it: 128 and its number for a signal.
  std::string out;
  std::string err;

  Json json() const { return parse_json(out, "the output"); }
};

// A running vidask.
class Program {
 public:
  // A descriptor that is given takes the place of the file that the stream is otherwise captured in.
  struct Streams {
    int out = -1;
    int err = -1;
    int in = -1;  // Otherwise there is no input.
  };

  Program(const std::vector<std::string>& arguments, Streams streams);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  void signal(int number) const;
  Ending wait();

 private:
  TemporaryFolder captures_;
  pid_t id_ = 0;
};

}  // namespace vidask::test
