// What host code asks of the device. Launches are synchronous.
#pragma once

#include <cstddef>
#include <cstdint>

#include "isa/core/geometry.h"
#include "isa/core/origin.h"

namespace aivsim::isa {

struct Platform {
  const char* chip = "";
  Generation generation = Generation::a2;
  uint32_t cores = 0, cpus = 0;
  uint32_t ub_bytes = 0;
};

Platform platform();

enum class HostAccess : uint8_t {
  direct,   // the host uses the pointer: the memory counts as initialised, and as an output after every launch
  by_copy,  // the host announces each access below. Memory that it never reads, such as a workspace, is no output
};

// Global memory: zeroed host memory that kernels may address. `label` names it in findings and is copied.
void* allocate_global(size_t size, const char* label, HostAccess access = HostAccess::direct);
void note_host_write(const void* begin, size_t size);
void note_host_read(const void* begin, size_t size);
// False if `pointer` is not the start of a live allocation.
bool free_global(void* pointer);

// A borrowed callable, so that kernels need not include <functional>.
template <typename... Arguments>
class Callback {
 public:
  template <typename Function>
  Callback(const Function& function)
      : function_(static_cast<const void*>(&function)), call_([](const void* erased, Arguments... arguments) {
          (*static_cast<const Function*>(erased))(arguments...);
        }) {}

  void operator()(Arguments... arguments) const { call_(function_, arguments...); }

 private:
  const void* function_;
  void (*call_)(const void*, Arguments...);
};

struct Launch {
  const char* kernel = "";  // copied
  uint32_t blocks = 1;
  uint64_t tiling_key = 0;
  Site site = Site::here();
};

// Runs `body` once for each block. False if the launch was cut short, by a deadlock for example.
bool launch(const Launch& launch, Callback<> body);

// Runs `body` once, as an AI CPU kernel.
bool launch_on_cpus(const char* kernel, Callback<> body, Site site = Site::here());
// From an AI CPU kernel: cuts [0, total) into ranges of `shard_size`, and runs work(begin, end) for each on the CPU
// that is free first.
void run_shards(int64_t total, int64_t shard_size, Callback<int64_t, int64_t> work, Site site = Site::here());

}  // namespace aivsim::isa
