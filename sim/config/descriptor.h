#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>

namespace aivsim::config {

// For a new file, before the umask.
inline constexpr mode_t kReadWrite = 0666;

[[noreturn]] inline void fail_with_errno(const std::string& action) {
  throw std::system_error(errno, std::generic_category(), action);
}

// Owns a file descriptor, or none.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  int get() const { return number_; }

  void reset(int number = -1) {
    if (number_ >= 0) close(number_);
    number_ = number;
  }

  // False, with errno set, unless all was written.
  bool write(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = ::write(number_, bytes.data(), bytes.size());
      if (written < 0 && errno != EINTR) return false;
      if (written > 0) bytes.remove_prefix(written);
    }
    return true;
  }

  // The same. A network file system reports a full disk only when a descriptor is closed.
  bool flush() const { return close(dup(number_)) == 0; }

 private:
  int number_;
};

}  // namespace aivsim::config
