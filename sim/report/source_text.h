#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace aivsim::report {

// Lines of users' source files, each file read once.
class SourceText {
 public:
  // Numbered from 1, and cut to 200 bytes. Nothing if the file cannot be read or has no such line.
  std::optional<std::string> line(const std::string& file, uint32_t number);

 private:
  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace aivsim::report
