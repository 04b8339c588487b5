// A device to run a few lines of kernel on, with everything it reported.
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "sim/config/chip_file.h"
#include "sim/runtime/device.h"
#include "tests/support/catch.h"

namespace aivsim::test {

class Bench : private events::Listener {
 public:
  explicit Bench(const std::string& chip_name, const std::vector<config::ChipSetting>& settings = {},
                 const runtime::DeviceOptions& options = {}, events::Listener* also = nullptr);

  // Global memory, freed with the bench.
  template <typename T>
  T* global(size_t count) {
    return static_cast<T*>(device_.allocate(count * sizeof(T), "test data"));
  }
  template <typename T>
  T* global(const std::vector<T>& values) {
    return static_cast<T*>(
        std::memcpy(static_cast<void*>(global<T>(values.size())), values.data(), values.size() * sizeof(T)));
  }

  // Do not use Catch's macros inside `kernel`: it runs on a stack of its own.
  bool run(isa::Callback<> kernel, uint32_t blocks = 1) { return device_.launch({"test", blocks}, kernel); }

  const config::Chip& chip() const { return chip_; }
  const std::vector<events::Finding>& findings() const { return findings_.all(); }
  void forget_findings() { findings_ = {}; }
  // "error race, warning mask"; empty if clean.
  std::string finding_kinds() const;
  // For INFO(): every message with its lines.
  std::string finding_text() const;

  // Of the last launch.
  events::Cycle cycles() const { return ended_.end - begun_.start; }
  const events::LaunchEnded& ended() const { return ended_; }
  // The instructions of one pipe of one core, in order.
  std::vector<events::Executed> executed(isa::Pipe pipe, uint32_t core = 0) const;
  // Only those that are work.
  std::vector<events::Executed> work(isa::Pipe pipe, uint32_t core = 0) const;
  // Their names: "fill barrier compare".
  std::string listing(isa::Pipe pipe, uint32_t core = 0) const;

  // For large runs.
  void stop_recording() { recording_ = false; }

 private:
  void launch_begun(const events::LaunchBegun& event) override;
  void executed(const events::Executed& event) override;
  void launch_ended(const events::LaunchEnded& event) override { ended_ = event; }

  config::Chip chip_;
  events::Findings findings_;
  events::LaunchBegun begun_;
  events::LaunchEnded ended_;
  std::vector<events::Executed> executed_;
  bool recording_ = true;
  runtime::Device device_;
};

}  // namespace aivsim::test
