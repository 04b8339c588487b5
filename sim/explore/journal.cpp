#include "sim/explore/journal.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <fstream>

#include "sim/config/held_signals.h"
#include "sim/config/input_error.h"

namespace aivsim::explore {
namespace {

namespace fs = std::filesystem;
using config::fail_with_errno;

constexpr std::string_view kTitle = "aivsim keeps a sweep's finished points here, to resume from them\n";

[[noreturn]] void refuse(const fs::path& path) {
  throw config::InputError(
      fmt::format("{} was not written by aivsim; move it, or choose another folder with --out", path.string()));
}

}  // namespace

Journal::Journal(const fs::path& folder) : path_(folder / ".aivsim-sweep") {
  const fs::file_status status = fs::symlink_status(path_);
  if (fs::exists(status) && !fs::is_regular_file(status)) refuse(path_);

  // A full disk can cut the title short, and a kill the last line.
  std::ifstream old(path_);
  std::string title(kTitle.size(), '\0');
  title.resize(old.read(title.data(), std::ssize(title)).gcount());
  if (!kTitle.starts_with(title)) refuse(path_);
  bool ends_in_mid_line = false;
  for (std::string line; std::getline(old, line); ends_in_mid_line = old.eof()) {
    if (const auto record = decode_point(line)) rows_.insert_or_assign(record->fingerprint, record->row);
  }
  old.close();

  // Unlike flock's, this lock does not pass to the workers. Closing any descriptor of the file would release it.
  file_.reset(open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, config::kReadWrite));
  if (file_.get() < 0) fail_with_errno("cannot write " + path_.string());
  if (lockf(file_.get(), F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES)) {
    throw config::InputError(
        fmt::format("another sweep is running in {}; choose another folder with --out", folder.string()));
  }
  append(std::string(kTitle.substr(title.size())) + (ends_in_mid_line ? "\n" : ""));
}

const Row* Journal::find(const std::string& fingerprint) const {
  const auto found = rows_.find(fingerprint);
  return found == rows_.end() ? nullptr : &found->second;
}

void Journal::add(const std::string& fingerprint, const Row& row) {
  used_.insert(fingerprint);
  std::string line = encode(PointRecord{row, fingerprint});
  const Row* const old = find(fingerprint);
  if (old != nullptr && encode(PointRecord{*old, fingerprint}) == line) return;
  append(line);
  rows_.insert_or_assign(fingerprint, row);
}

void Journal::drop_unused() {
  if (std::erase_if(rows_, [&](const auto& entry) { return !used_.contains(entry.first); }) == 0) return;
  const config::HeldSignals held;
  if (ftruncate(file_.get(), kTitle.size()) != 0) fail_with_errno("cannot write " + path_.string());
  for (const auto& [fingerprint, row] : rows_) append(encode(PointRecord{row, fingerprint}));
}

void Journal::append(const std::string& text) const {
  if (!file_.write(text)) fail_with_errno("cannot write " + path_.string());
}

}  // namespace aivsim::explore
