#include "sim/report/output_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <algorithm>
#include <boost/scope_exit.hpp>
#include <csignal>
#include <fstream>
#include <optional>
#include <utility>
#include <vector>

#include "sim/config/held_signals.h"

namespace aivsim::report {
namespace {

namespace fs = std::filesystem;
using config::Descriptor;

constexpr std::string_view kManifestTitle = "aivsim wrote these files, and replaces no others";
constexpr std::string_view kHiddenPrefix = ".aivsim-", kHiddenSuffix = ".partial";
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

// While this lives, no other run changes the folder, and no signal ends this one.
class Turn {
 public:
  explicit Turn(const fs::path& folder) : folder_(open(folder.c_str(), O_RDONLY | O_CLOEXEC | O_DIRECTORY)) {
    flock(folder_.get(), LOCK_EX);
    held_.emplace();
  }

 private:
  Descriptor folder_;
  std::optional<config::HeldSignals> held_;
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

fs::path unused_hidden_path(const fs::path& folder) {
  for (int number = 0;; ++number) {
    fs::path path = folder / fmt::format("{}{}-{}{}", kHiddenPrefix, getpid(), number, kHiddenSuffix);
    if (!is_taken(path)) return path;
  }
}

// A hidden name lasts only for a turn, unless SIGKILL or a power cut ends that.
void delete_abandoned(const fs::path& folder) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    const size_t numbers_end = name.find_first_not_of("0123456789-", kHiddenPrefix.size());
    if (name.starts_with(kHiddenPrefix) && numbers_end != name.npos && name.substr(numbers_end) == kHiddenSuffix) {
      unlink(entry.path().c_str());
    }
  }
}

int create(const fs::path& path) {
  return open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, config::kReadWrite);
}

// False, with errno set, unless all was copied.
bool copy(const Descriptor& from, const Descriptor& to) {
  constexpr size_t kPieceBytes = size_t{1} << 30;
  for (off_t offset = 0;;) {
    const ssize_t count = sendfile(to.get(), from.get(), &offset, kPieceBytes);
    if (count <= 0) return count == 0 && to.flush();
  }
}

}  // namespace

StagedFile::StagedFile(const fs::path& folder, const std::string& name)
    : destination_(folder / name), file_(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, config::kReadWrite)) {
  if (file_.get() >= 0) return;
  // Network file systems lack O_TMPFILE.
  const config::HeldSignals held;
  const fs::path path = unused_hidden_path(folder);
  file_.reset(create(path));
  if (file_.get() < 0) fail(errno, "write", destination_);
  unlink(path.c_str());
}

void StagedFile::write(std::string_view bytes) noexcept {
  digest_.add(bytes);
  if (error_ == 0 && !file_.write(bytes)) error_ = errno;
}

void StagedFile::give_hidden_name() {
  if (error_ == 0 && !file_.flush()) error_ = errno;
  if (error_ != 0) fail(error_, "write", destination_);
  const fs::path path = unused_hidden_path(destination_.parent_path());
  const std::string itself = fmt::format("/proc/self/fd/{}", file_.get());
  if (linkat(AT_FDCWD, itself.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0) {
    hidden_ = path;
    return;
  }
  // A file that has lost its name cannot be given another.
  const Descriptor named(create(path));
  if (named.get() < 0) fail(errno, "write", destination_);
  hidden_ = path;
  if (!copy(file_, named)) fail(errno, "write", destination_);
  file_.reset();
}

void StagedFile::put_in_place() {
  move(hidden_, destination_);
  hidden_.clear();
}

void StagedFile::release() noexcept {
  if (!hidden_.empty()) unlink(hidden_.c_str());
  hidden_.clear();
  file_.reset();
}

// The path is made absolute because a user's program may change its folder.
OutputFolder::OutputFolder(const fs::path& path) : path_(fs::absolute(path)) {
  std::error_code error;
  fs::create_directories(path_, error);
  if (error) fail(error.value(), "make the output folder", path);
  retire(path);
  // A file size limit must give an error, as a full disk does, and not kill the process.
  if (const auto handler = std::signal(SIGXFSZ, SIG_IGN); handler != SIG_DFL) std::signal(SIGXFSZ, handler);
}

void OutputFolder::retire(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) return;
  if (access(path.c_str(), W_OK) != 0) fail(errno, "write in", path);
  const Turn turn(path);
  Manifest(path).retire();
  delete_abandoned(path);
}

void OutputFolder::check_free(const std::string& name) const {
  if (!is_plain_name(name)) throw std::runtime_error(fmt::format("'{}' cannot be an output file's name", name));
  const Turn turn(path_);
  Manifest(path_).check_free(name);
}

StagedFile& OutputFolder::stage(const std::string& name) {
  if (std::ranges::count(staged_, name, &StagedFile::name) != 0) {
    throw std::runtime_error(fmt::format("two output files are named {}", name));
  }
  check_free(name);
  return staged_.emplace_back(path_, name);
}

void OutputFolder::commit() {
  const Turn turn(path_);
  // A program's session is never destroyed, and on a full disk the space matters.
  BOOST_SCOPE_EXIT_ALL(this) {
    for (StagedFile& file : staged_) file.release();
  };
  const Manifest before(path_);
  for (StagedFile& file : staged_) {
    before.check_free(file.name());
    file.give_hidden_name();
  }
  before.retire();  // a parallel run may have finished meanwhile

  // The manifest lists the old files and the new, so that it is true wherever this is killed.
  std::vector<Entry> entries = before.retired();
  for (const StagedFile& file : staged_) entries.push_back({file.digest_.hex(), stamp(file.hidden_), file.name()});
  StagedFile manifest(path_, kManifestName);
  manifest.write(fmt::format("{}\n", kManifestTitle));
  for (const auto& [hash, stamp, name] : entries) manifest.write(fmt::format("{} {} {}\n", hash, stamp, name));
  manifest.give_hidden_name();
  manifest.put_in_place();

  for (StagedFile& file : staged_) file.put_in_place();
  before.delete_retired();
}

}  // namespace aivsim::report
