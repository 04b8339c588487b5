#include "sim/machine/mapping.h"

#include <fmt/format.h>
#include <sys/mman.h>

#include <stdexcept>

namespace aivsim::machine {
namespace {

class NoRoom : public std::bad_alloc {
 public:
  explicit NoRoom(size_t size) {
    fmt::format_to_n(message_, sizeof message_ - 1, "the host has no room for {} bytes of simulated memory", size);
  }
  const char* what() const noexcept override { return message_; }

 private:
  char message_[80]{};
};

constexpr size_t kHugePageBytes = 2 << 20;
constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS;

size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

void* reserve_low(size_t size) {
  // Above any UB offset and a program's own segments, and inside what AddressSanitizer leaves to the program.
  constexpr uintptr_t kFirst = 0x20000000, kLast = 0x7f000000;
  static uintptr_t next = kFirst;
  for (uintptr_t tried = 0; tried < kLast - kFirst; tried += size) {
    if (next + size > kLast) next = kFirst;
    void* wanted = reinterpret_cast<void*>(next);
    next += round_up(size, Mapping::kGuardBytes);
    void* got = mmap(wanted, size, PROT_NONE, kFlags, -1, 0);
    if (got == wanted) return got;
    if (got != MAP_FAILED) munmap(got, size);
  }
  return MAP_FAILED;
}

}  // namespace

Mapping::Mapping(size_t size, Placement placement) : size_(size) {
  const bool huge = placement == Placement::anywhere && size >= kHugePageBytes;
  reserved_size_ = size + 2 * kGuardBytes + (huge ? kHugePageBytes : 0);
  void* reserved = MAP_FAILED;
  if (reserved_size_ > size) {
    reserved = placement == Placement::below_4_gib ? reserve_low(reserved_size_)
                                                   : mmap(nullptr, reserved_size_, PROT_NONE, kFlags, -1, 0);
  }
  if (reserved != MAP_FAILED) {
    reserved_ = static_cast<uint8_t*>(reserved);
    data_ = reinterpret_cast<uint8_t*>(
        round_up(reinterpret_cast<uintptr_t>(reserved_) + kGuardBytes, huge ? kHugePageBytes : 1));
    if (mprotect(data_, size, PROT_READ | PROT_WRITE) == 0) {
      if (huge) madvise(data_, size, MADV_HUGEPAGE);
      return;
    }
    munmap(reserved_, reserved_size_);
  }
  throw NoRoom(size);
}

Mapping::~Mapping() { munmap(reserved_, reserved_size_); }

void Mapping::open_guards() { mprotect(reserved_, reserved_size_, PROT_READ | PROT_WRITE); }

}  // namespace aivsim::machine
