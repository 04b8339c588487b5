// The folder that --out names. A hidden manifest there records what aivsim wrote, and nothing else is ever replaced,
// renamed or deleted. Errors throw std::runtime_error.
#pragma once

#include <filesystem>
#include <list>
#include <string>
#include <string_view>

#include "sim/config/descriptor.h"
#include "sim/report/digest.h"

namespace aivsim::report {

inline constexpr const char* kManifestName = ".aivsim-files";

// A file being written. It has no name until its folder commits it, so nothing is left of it however the process ends.
class StagedFile {
 public:
  StagedFile(const std::filesystem::path& folder, const std::string& name);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile() { release(); }

  // Listeners write from inside the simulation, so a failure is kept for commit() to throw.
  void write(std::string_view bytes) noexcept;

 private:
  friend class OutputFolder;

  std::string name() const { return destination_.filename(); }
  // Throws unless all of it was written. What is left to do then cannot fail for lack of space.
  void give_hidden_name();
  void put_in_place();
  // Deletes it unless it has been put in place. Later writes go nowhere.
  void release() noexcept;

  std::filesystem::path destination_, hidden_;
  config::Descriptor file_;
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

  // Renames the last run's files to NAME.previous, which needs no space on the disk. The folder need not exist.
  static void retire(const std::filesystem::path& path);

 private:
  std::filesystem::path path_;
  std::list<StagedFile> staged_;
};

}  // namespace aivsim::report
