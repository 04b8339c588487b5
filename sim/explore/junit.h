// Results in the XML that CI servers read.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace aivsim::explore {

struct TestCase {
  enum class Outcome : uint8_t { passed, failure, error };

  std::string name;
  Outcome outcome = Outcome::passed;
  std::string type{}, message{};  // of a failure or an error
  std::string output{};
  double seconds = 0;
};

// Errors throw std::runtime_error. A file that aivsim did not write is never replaced, unless it is empty.
class JunitFile {
 public:
  // Until finish(), the file reports an unfinished run, and an earlier one's is kept as NAME.previous.
  explicit JunitFile(const std::filesystem::path& path);

  void finish(const std::vector<TestCase>& cases) const;

 private:
  std::filesystem::path path_, previous_;
};

}  // namespace aivsim::explore
