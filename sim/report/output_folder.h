// The folder that --out names. A hidden manifest there records what aivsim wrote, and nothing else is ever replaced,
// renamed or deleted. Errors throw std::runtime_error.
#pragma once

#include <filesystem>
#include <list>
#include <string>
#include <string_view>

#include "sim/report/digest.h"

namespace aivsim::report {

// A file being written under a hidden name. Unless its folder commits it, it disappears.
class StagedFile {
 public:
  StagedFile(const std::filesystem::path& folder, std::string name);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  // Listeners write from inside the simulation, so a failure is kept for commit() to throw.
  void write(std::string_view bytes) noexcept;

 private:
  friend class OutputFolder;

  // Deletes it unless it has been moved into place. Later writes go nowhere.
  void release() noexcept;

  std::string name_;
  std::filesystem::path path_;
  int descriptor_ = -1;
  int error_ = 0;
  Digest digest_;
};

class OutputFolder {
 public:
  // Makes the folder if need be, and retires what it holds.
  explicit OutputFolder(const std::filesystem::path& path);

  // Throws if a file of that name is there and is not aivsim's.
  void check_free(const std::string& name) const;
  StagedFile& stage(const std::string& name);
  // Moves the staged files into place in the order they were staged, and deletes the retired ones. Once only.
  void commit();

  // Renames the last run's files to NAME.previous, which needs no space on the disk.
  static void retire(const std::filesystem::path& path);

 private:
  std::filesystem::path path_;
  std::list<StagedFile> staged_;
};

}  // namespace aivsim::report
