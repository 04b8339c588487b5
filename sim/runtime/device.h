#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "isa/core/host.h"
#include "sim/config/chip.h"
#include "sim/events/events.h"
#include "sim/events/findings.h"

namespace aivsim::machine {
struct Embedding;
}

namespace aivsim::runtime {

struct DeviceOptions {
  bool auto_sync = true;
  double time_limit_s = 0;  // host processor time for each launch; 0 is no limit
  // For asking what would happen without some synchronisation: the instructions it accepts are left out.
  std::function<bool(const isa::Sync&, const isa::Origin&)> omit_sync{};
  // If set, the device is part of the caller's SystemC simulation, and a launch holds the calling thread while it runs.
  const machine::Embedding* embedding = nullptr;
  // Without them the machine keeps no plans and never runs ahead of the clock. Tests hold the results to be the same.
  bool shortcuts = true;
};

// A simulated chip with its memory. While it lives, the calls of isa/core/host.h go to it. A process has at most one at
// a time, and may make another afterwards. A crash, abort or overrun inside a launch becomes a `trap` finding.
class Device {
 public:
  // The findings and listeners must outlive it.
  Device(const config::Chip& chip, const DeviceOptions& options, events::Findings& findings,
         std::vector<events::Listener*> listeners);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  // Null if there is none.
  static Device* active();

  isa::Platform platform() const;
  void* allocate(size_t size, const char* label, isa::HostAccess access = isa::HostAccess::direct);
  void note_host_write(const void* begin, size_t size);
  void note_host_read(const void* begin, size_t size);
  bool free(void* pointer);
  bool launch(const isa::Launch& launch, isa::Callback<> body);
  bool launch_on_cpus(const char* kernel, isa::Callback<> body, isa::Site site);
  void run_shards(int64_t total, int64_t shard_size, isa::Callback<int64_t, int64_t> work, isa::Site site);
  events::Findings& findings();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace aivsim::runtime
