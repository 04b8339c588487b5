#include "sim/config/replace_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <cstring>
#include <random>

#include "sim/config/descriptor.h"
#include "sim/config/held_signals.h"
#include "sim/config/input_error.h"

namespace aivsim::config {
namespace {

// Only root may give a file away; for anyone else it becomes their own, as with any editor.
bool take_owner_and_mode(const Descriptor& file, const struct stat& old) {
  return (fchown(file.get(), old.st_uid, old.st_gid) == 0 || errno == EPERM) && fchmod(file.get(), old.st_mode) == 0;
}

}  // namespace

void replace_file(const std::filesystem::path& path, std::string_view content) {
  const std::filesystem::path target = std::filesystem::weakly_canonical(path);
  struct stat old{};
  const bool exists = lstat(target.c_str(), &old) == 0;
  const auto failure = [&](const char* cause) {
    return InputError(
        fmt::format("{}: cannot be {}: {}", path.string(), exists ? "rewritten, and is unchanged" : "written", cause));
  };
  if (exists && !S_ISREG(old.st_mode)) throw failure("it is not a regular file");
  if (exists && access(target.c_str(), W_OK) != 0) throw failure(std::strerror(errno));

  const HeldSignals held;
  const std::filesystem::path temporary = target.parent_path() / fmt::format(".aivsim-{:x}", std::random_device()());
  const Descriptor file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kReadWrite));
  if (file.get() < 0) throw failure(std::strerror(errno));
  if ((!exists || take_owner_and_mode(file, old)) && file.write(content) && fsync(file.get()) == 0 &&
      rename(temporary.c_str(), target.c_str()) == 0) {
    return;
  }
  const int error = errno;
  unlink(temporary.c_str());
  throw failure(std::strerror(error));
}

}  // namespace aivsim::config
