// A short, seeded run of each fuzz target. scripts/fuzz runs them for longer, guided by coverage.
#include <random>

#include "sim/runtime/process.h"
#include "tests/fuzz/targets.h"
#include "tests/support/catch.h"

namespace aivsim::fuzz {
namespace {

TEST_CASE("random instruction streams end in a report on both generations") {
  for (uint32_t seed = 0; seed < 300; ++seed) {
    INFO("seed " << seed);
    std::mt19937 random(seed);
    std::string bytes(1000, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random());
    CHECK_NOTHROW(run_instructions(bytes));
  }
}

TEST_CASE("damaged jobs, chips, tensors and sources are read or refused") {
  for (const auto& seed : std::filesystem::directory_iterator("tests/fuzz/seeds")) {
    const std::string whole = runtime::read_text(seed);
    CHECK_NOTHROW(parse(whole));
    std::mt19937 random(whole.size());
    for (int trial = 0; trial < 40; ++trial) {
      std::string bytes = whole;
      const size_t place = random() % whole.size(), length = random() % 4, from = random() % whole.size();
      bytes.replace(place, length, whole.substr(from, trial % 3));
      INFO(bytes);
      CHECK_NOTHROW(parse(bytes));
    }
  }
}

}  // namespace
}  // namespace aivsim::fuzz
