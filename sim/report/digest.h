#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct XXH3_state_s;

namespace aivsim::report {

// A 128-bit hash of a stream of bytes.
class Digest {
 public:
  Digest();

  Digest& add(std::string_view bytes);
  // Keeps "ab", "c" apart from "a", "bc".
  Digest& add_field(std::string_view text);
  // Adds nothing if there is no such regular file.
  Digest& add_file(const std::filesystem::path& path);
  std::string hex() const;

 private:
  std::shared_ptr<XXH3_state_s> state_;
};

}  // namespace aivsim::report
