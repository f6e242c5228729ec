#include <vidask/engine.h>

#include <iostream>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  vidask::Engine engine;
  std::cout << engine.ask(argv[1], {argv[2]}).answer.text << '\n';
}
