#include "sim/report/output_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <boost/scope_exit.hpp>
#include <csignal>
#include <fstream>
#include <utility>
#include <vector>

namespace aivsim::report {
namespace {

namespace fs = std::filesystem;

constexpr const char* kManifestName = ".aivsim-files";
constexpr std::string_view kManifestTitle = "aivsim wrote these files, and replaces no others";
constexpr std::string_view kStagedPrefix = ".aivsim-", kStagedSuffix = ".partial";
constexpr const char* kRetiredSuffix = ".previous";

[[noreturn]] void fail(int error, const char* action, const fs::path& path) {
  throw std::system_error(error, std::generic_category(), fmt::format("cannot {} {}", action, path.string()));
}

[[noreturn]] void refuse(const fs::path& path) {
  throw std::runtime_error(fmt::format(
      "{} was not written by aivsim, or has been changed since; move it, or choose another folder with --out",
      path.string()));
}

bool is_taken(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

void move(const fs::path& from, const fs::path& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) fail(errno, "write", to);
}

bool is_plain_name(const std::string& name) {
  return !name.empty() && name != "." && name != ".." && name.find_first_of("/\n") == std::string::npos;
}

// An flock on a file or folder, held while this lives.
class Lock {
 public:
  explicit Lock(const fs::path& path, int flags = 0)
      : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)),
        held_(flock(descriptor_, LOCK_EX | flags) == 0) {}
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  bool held() const { return held_; }

 private:
  int descriptor_;
  bool held_;
};

std::string stamp(const fs::path& path) {
  return fmt::format("{}@{}", fs::file_size(path), fs::last_write_time(path).time_since_epoch().count());
}

struct Entry {
  std::string hash, stamp, name;
};

// Oldest first.
class Manifest {
 public:
  explicit Manifest(fs::path folder) : folder_(std::move(folder)) {
    const fs::path path = folder_ / kManifestName;
    if (!is_taken(path)) return;
    if (!fs::is_regular_file(fs::symlink_status(path))) refuse(path);
    std::ifstream file(path);
    std::string title;
    // A power cut can leave it empty.
    if (std::getline(file, title) && title != kManifestTitle) refuse(path);
    for (Entry entry; file >> entry.hash >> entry.stamp && file.ignore() && std::getline(file, entry.name);) {
      if (is_plain_name(entry.name)) entries_.push_back(entry);
    }
  }

  void check_free(const std::string& name, const char* suffix = "") const {
    if (is_taken(folder_ / (name + suffix)) && find(name, suffix) == nullptr) refuse(folder_ / (name + suffix));
  }

  // The report, which is written last, goes first.
  void retire() const {
    for (const std::string& name : names()) {
      if (find(name) == nullptr) continue;
      check_free(name, kRetiredSuffix);
      move(folder_ / name, folder_ / (name + kRetiredSuffix));
    }
  }

  void delete_retired() const {
    for (const Entry& entry : retired()) fs::remove(folder_ / (entry.name + kRetiredSuffix));
  }

  // Those whose files are still there, retired.
  std::vector<Entry> retired() const {
    std::vector<Entry> kept;
    for (const std::string& name : names()) {
      if (const Entry* entry = find(name, kRetiredSuffix)) kept.insert(kept.begin(), *entry);
    }
    return kept;
  }

 private:
  // Newest first.
  std::vector<std::string> names() const {
    std::vector<std::string> all;
    for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry) {
      if (std::ranges::count(all, entry->name) == 0) all.push_back(entry->name);
    }
    return all;
  }

  // The entry that describes the file. The stamp spares reading a large one; the hash recognises a copy of the folder.
  const Entry* find(const std::string& name, const char* suffix = "") const {
    const fs::path path = folder_ / (name + suffix);
    if (std::ranges::count(entries_, name, &Entry::name) == 0 || !fs::is_regular_file(fs::symlink_status(path)))
      return nullptr;
    const auto find_by = [&](std::string Entry::* field, const std::string& value) {
      const auto found = std::find_if(entries_.rbegin(), entries_.rend(),
                                      [&](const Entry& entry) { return entry.name == name && entry.*field == value; });
      return found != entries_.rend() ? &*found : nullptr;
    };
    const Entry* const stamped = find_by(&Entry::stamp, stamp(path));
    return stamped != nullptr ? stamped : find_by(&Entry::hash, Digest().add_file(path).hex());
  }

  fs::path folder_;
  std::vector<Entry> entries_;
};

// A run that is killed leaves its staged files; a live run holds a lock on each of its own.
void delete_abandoned(const fs::path& folder) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(kStagedPrefix) || !name.ends_with(kStagedSuffix)) continue;
    if (fs::is_regular_file(entry.symlink_status()) && Lock(entry, LOCK_NB).held()) unlink(entry.path().c_str());
  }
}

}  // namespace

StagedFile::StagedFile(const fs::path& folder, std::string name) : name_(std::move(name)) {
  constexpr mode_t kReadWrite = 0666;
  for (int attempt = 0; descriptor_ < 0; ++attempt) {
    path_ = folder / fmt::format("{}{}-{}{}", kStagedPrefix, getpid(), attempt, kStagedSuffix);
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kReadWrite);
    if (descriptor_ < 0 && errno != EEXIST) fail(errno, "write", folder / name_);
  }
  flock(descriptor_, LOCK_EX);
}

StagedFile::~StagedFile() { release(); }

void StagedFile::release() noexcept {
  if (!path_.empty()) unlink(path_.c_str());
  path_.clear();
  if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
}

void StagedFile::write(std::string_view bytes) noexcept {
  digest_.add(bytes);
  while (!bytes.empty() && error_ == 0) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno != EINTR) {
      error_ = errno;
    }
  }
}

// The path is made absolute because a user's program may change its folder.
OutputFolder::OutputFolder(const fs::path& path) : path_(fs::absolute(path)) {
  std::error_code error;
  fs::create_directories(path_, error);
  if (error) fail(error.value(), "make the output folder", path);
  if (access(path_.c_str(), W_OK) != 0) fail(errno, "write in", path);
  retire(path_);
  // A file size limit must give an error, as a full disk does, and not kill the process.
  if (const auto handler = std::signal(SIGXFSZ, SIG_IGN); handler != SIG_DFL) std::signal(SIGXFSZ, handler);
}

void OutputFolder::retire(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) return;
  const Lock lock(path);
  Manifest(path).retire();
  delete_abandoned(path);
}

void OutputFolder::check_free(const std::string& name) const {
  if (!is_plain_name(name)) throw std::runtime_error(fmt::format("'{}' cannot be an output file's name", name));
  const Lock lock(path_);
  Manifest(path_).check_free(name);
}

StagedFile& OutputFolder::stage(const std::string& name) {
  if (std::ranges::count(staged_, name, &StagedFile::name_) != 0) {
    throw std::runtime_error(fmt::format("two output files are named {}", name));
  }
  check_free(name);
  const Lock lock(path_);
  return staged_.emplace_back(path_, name);
}

void OutputFolder::commit() {
  // A program's session is never destroyed, and on a full disk the space matters.
  BOOST_SCOPE_EXIT_ALL(this) {
    for (StagedFile& file : staged_) file.release();
  };
  const auto check_written = [&](const StagedFile& file) {
    // A network file system reports a full disk only when a descriptor is closed.
    const int error = file.error_ == 0 && close(dup(file.descriptor_)) != 0 ? errno : file.error_;
    if (error != 0) fail(error, "write", path_ / file.name_);
  };
  const auto put_in_place = [&](StagedFile& file) {
    move(file.path_, path_ / file.name_);
    file.path_.clear();
  };
  std::ranges::for_each(staged_, check_written);

  const Lock lock(path_);
  const Manifest before(path_);
  for (const StagedFile& file : staged_) before.check_free(file.name_);
  before.retire();  // a parallel run may have finished meanwhile

  // The manifest lists the old files and the new, so that it is true wherever this is interrupted.
  std::vector<Entry> entries = before.retired();
  for (const StagedFile& file : staged_) entries.push_back({file.digest_.hex(), stamp(file.path_), file.name_});
  StagedFile manifest(path_, kManifestName);
  manifest.write(fmt::format("{}\n", kManifestTitle));
  for (const auto& [hash, stamp, name] : entries) manifest.write(fmt::format("{} {} {}\n", hash, stamp, name));
  check_written(manifest);
  put_in_place(manifest);

  std::ranges::for_each(staged_, put_in_place);
  before.delete_retired();
}

}  // namespace aivsim::report
