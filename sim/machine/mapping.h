#pragma once

#include <cstddef>
#include <cstdint>

namespace aivsim::machine {

// Zeroed host memory between guard pages. A page costs nothing until it is touched.
class Mapping {
 public:
  enum class Placement : uint8_t { anywhere, below_4_gib };
  static constexpr size_t kGuardBytes = 1 << 20;

  // Throws std::bad_alloc if the host has no room.
  Mapping(size_t size, Placement placement);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  uint8_t* data() const { return data_; }
  size_t size() const { return size_; }
  // Guard pages included.
  bool reaches(uint64_t address) const { return address - reinterpret_cast<uintptr_t>(reserved_) < reserved_size_; }
  // Makes the guard pages ordinary memory, so that an access already reported can go ahead.
  void open_guards();

 private:
  uint8_t *reserved_ = nullptr, *data_ = nullptr;
  size_t reserved_size_ = 0, size_;
};

}  // namespace aivsim::machine
