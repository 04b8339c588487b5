// Child processes and the files they are given.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sim/report/report.h"

namespace aivsim::runtime {

struct ProcessOptions {
  std::filesystem::path input{};  // for standard input; if empty, ours
  bool output_to_error = false;
};

// Runs a program, found on PATH and without a shell, to its end. It does not outlive this process.
// Throws config::InputError if it cannot be started.
report::ProgramEnd run_process(const std::vector<std::string>& command, const ProcessOptions& options = {});

// The same, in place of this process.
[[noreturn]] void replace_process(const std::vector<std::string>& command);

// A new, private folder in `parent`, deleted with all it holds.
class TemporaryFolder {
 public:
  static constexpr std::string_view kPrefix = "aivsim-work-";

  explicit TemporaryFolder(const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// A temporary folder for child processes. While it lives, Ctrl-C and its like go to the child and make run_process()
// throw; they end this process once the folder is deleted. A second Ctrl-C kills a child that ignored the first.
class WorkFolder {
 public:
  explicit WorkFolder(const std::filesystem::path& parent = std::filesystem::temp_directory_path()) : folder_(parent) {}

  const std::filesystem::path& path() const { return folder_.path(); }

 private:
  struct Deferral {
    Deferral();
    Deferral(const Deferral&) = delete;
    Deferral& operator=(const Deferral&) = delete;
    ~Deferral();

    std::vector<int> signals;
  };

  Deferral deferral_;  // outlives the folder
  TemporaryFolder folder_;
};

// Empty if there is no such regular file.
std::string read_text(const std::filesystem::path& path);
void write_text(const std::filesystem::path& path, std::string_view text);

}  // namespace aivsim::runtime
