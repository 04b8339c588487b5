// Each takes any bytes, and throws, crashes or trips a sanitizer only if aivsim is at fault.
#pragma once

#include <string_view>

namespace aivsim::fuzz {

// Reads the bytes as a tensor file, or as a job, a chip file and C++ source.
void parse(std::string_view bytes);

// Runs the instructions that the bytes choose.
void run_instructions(std::string_view bytes);

}  // namespace aivsim::fuzz
