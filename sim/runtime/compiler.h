// Builds users' sources with the host's C++ compiler, against the dialect headers.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "isa/core/geometry.h"

namespace aivsim::runtime {

// A shared object exports only the extern "C" names that begin with aivsim_.
enum class Product : uint8_t { program, shared_object };

struct Build {
  Product product = Product::program;
  isa::Generation generation = isa::Generation::a2;
  // A source given as text: a wrapper that includes a kernel and exports an extern "C" entry, for example.
  // Its relative includes start from the current folder.
  std::string generated_source{};
  std::vector<std::string> flags{};  // as for `aivsim cc`: "main.asc", "-DN=4", "-Iinclude", "-lm"
};

// The built file, in the user's cache; nothing is compiled if it is there already. The compiler's messages go to
// standard error, and a failure throws config::InputError.
std::filesystem::path build_cached(const Build& build);

}  // namespace aivsim::runtime
