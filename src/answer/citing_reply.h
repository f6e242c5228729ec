#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vidask::answer {

// A reply to the prompt "read_timeline". The numbers are as the model wrote them, each once, and are not checked.
struct CitingReply {
  std::vector<long> looks;    // From "Look: 3, 7-9".
  std::vector<long> moments;  // From "Moments: 3, 7", and from "[3]" anywhere.
  bool is_not_shown = false;
  bool has_answer_line = false;
  std::string answer;  // What follows "Answer:", or else all the other lines. With no "[3]".
};

CitingReply read_citing_reply(std::string_view reply);

}  // namespace vidask::answer
