#pragma once

#include <filesystem>
#include <set>

namespace aivsim::config {

// While one lives, it lists the files that a result depends on: JSON files that are read, paths that are taken from
// them, and whatever a build reads. There is at most one at a time.
class InputLog {
 public:
  InputLog();
  InputLog(const InputLog&) = delete;
  InputLog& operator=(const InputLog&) = delete;
  ~InputLog();

  static void note(const std::filesystem::path& file);

  const std::set<std::filesystem::path>& files() const { return files_; }

 private:
  std::set<std::filesystem::path> files_;
};

}  // namespace aivsim::config
