// Instructions that move no vectors: synchronisation, state, and the scalar unit's own work.
#pragma once

#include <cstdint>

#include "isa/core/element_type.h"
#include "isa/core/geometry.h"

namespace aivsim::isa {

enum class SyncKind : uint8_t {
  set_flag,   // flag (pipe, target, id), queued on `pipe`
  wait_flag,  // the same flag, queued on `target`
  barrier,    // on `pipe`, which may be Pipe::all
  lock,       // 950: mutex `id` on `pipe`
  unlock,
  sync_all,  // drains the core, then waits for `id` blocks to do the same; 0 means every block
  signal,    // drains the core, then adds one to the device-wide counter `id`
  await,     // holds the program until counter `id` is above zero, and lowers it
};

struct Sync {
  SyncKind kind = SyncKind::barrier;
  Pipe pipe = Pipe::all;
  Pipe target = Pipe::all;
  int64_t id = 0;
};

enum class StateRegister : uint8_t {
  mask_mode,      // 0 normal, 1 counter
  mask,           // `value` is the low word, or the count; `high` the high word
  control,        // see the kControl bits
  atomic_mode,    // `value` is an AtomicMode, `high` an ElementType
  pad_value,      // for PadFill::pad_register
  dequant_scale,  // a float16 that multiplies conversions from int32 to float16
  accumulator,    // read only; the dialect orders the read after the instruction that writes it
  kept_lanes,     // likewise: how many lanes the last compress kept
  system_counter  // read only: ticks of the chip's timer when the scalar unit gets here
};

inline constexpr uint64_t kControlKeepInfinity = uint64_t{1} << 48;  // clear: 16-bit float results saturate
inline constexpr uint64_t kControlWrapIntegers = uint64_t{1} << 59;
inline constexpr uint64_t kControlOverridesCasts = uint64_t{1} << 60;  // set: a register cast's own mode is ignored
inline constexpr uint64_t kControlAtReset = kControlKeepInfinity | kControlOverridesCasts;

enum class AtomicMode : uint8_t { none, add, max, min };

struct StateWrite {
  StateRegister target = StateRegister::mask;
  uint64_t value = 0, high = 0;
};

enum class MemorySpace : uint8_t { ub, gm };

enum class ScalarKind : uint8_t {
  read,
  write,
  atomic,      // 950: a read-modify-write of GM that goes past the data cache
  flush_line,  // writes back and drops the data cache line of a GM address
  flush_all,
};

struct ScalarAccess {
  ScalarKind kind = ScalarKind::read;
  MemorySpace space = MemorySpace::ub;
  uint32_t bytes = 0;
  uint64_t address = 0;
  UbAddress buffer_end = 0;  // 0 if unknown
};

// Native arithmetic costs no cycles, so library bookkeeping is charged by kind, at the chip file's prices.
enum class ScalarWork : uint8_t {
  queue_call,    // AllocTensor, EnQue, DeQue, FreeTensor
  buffer_setup,  // making a TPipe; each InitBuffer
  tiling_read,   // fetching a tiling struct from GM
};

}  // namespace aivsim::isa
