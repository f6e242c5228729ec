// For tokenizer.py. Each input line is a JSON string to encode or a list of ids to decode.
#include <iostream>

#include "formats/json.h"
#include "nn/tokenizer/tokenizer.h"

int main(int argc, char** argv) try {
  using namespace vidask;
  if (argc != 2) throw std::invalid_argument("usage: tokenizer_driver TOKENIZER_JSON");
  std::ios::sync_with_stdio(false);
  const nn::Tokenizer tokenizer(argv[1]);
  for (std::string line; std::getline(std::cin, line);) {
    const Json request = parse_json(line, "the input");
    const Json reply = request.is_string() ? Json(tokenizer.encode(request.get<std::string>()))
                                           : Json(tokenizer.decode(request.get<std::vector<int>>()));
    std::cout << reply.dump() << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
