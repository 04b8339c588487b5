#pragma once

#include <cstdint>

namespace aivsim::isa {

// A line of the user's source. Every dialect call ends with the parameter `Site site = Site::here()` and hands it to
// whatever it calls, so that no finding or trace slice points into a dialect header.
class Site {
 public:
  static constexpr Site here(const char* file = __builtin_FILE(), uint32_t line = __builtin_LINE()) {
    return Site(file, line);
  }
  constexpr const char* file() const { return file_; }
  constexpr uint32_t line() const { return line_; }

 private:
  constexpr explicit Site(const char* file, uint32_t line) : file_(file), line_(line) {}

  const char* file_;
  uint32_t line_;
};

// The vendor's compiler adds barriers and scalar flags between Ascend C calls, but not around PTO or raw intrinsics.
enum class AutoSync : uint8_t { excluded, eligible };

// Where an instruction comes from. The strings must outlive the device: use literals.
struct Origin {
  constexpr Origin() = default;
  constexpr Origin(Site site, const char* call_name, AutoSync sync)
      : file(site.file()), call(call_name), line(site.line()), auto_sync(sync) {}

  const char* file = "";
  const char* call = "";  // as the user spelt it: "Add", "TLOAD"
  uint32_t line = 0;
  AutoSync auto_sync = AutoSync::excluded;
};

}  // namespace aivsim::isa
