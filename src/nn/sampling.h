#pragma once

#include <random>
#include <span>

namespace vidask::nn {

// Draws from the fewest tokens that hold `top_p` of the probability. A temperature of 0 takes the likeliest.
int sample_token(std::span<const float> logits, float temperature, float top_p, std::mt19937_64& random);

// Whether the tokens end in a cycle that has gone round too often to be meant.
bool ends_in_loop(std::span<const int> tokens);

}  // namespace vidask::nn
