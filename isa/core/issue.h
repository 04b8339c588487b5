// The waist between the dialects and the machine. Everything here acts on the core that is running the caller, and
// may be called only from inside a launch. An operation or type that the chip lacks stops the launch with a finding.
#pragma once

#include <cstdint>

#include "isa/core/control.h"
#include "isa/core/copy.h"
#include "isa/core/memory_vector.h"
#include "isa/core/origin.h"
#include "isa/core/register_vector.h"

namespace aivsim::isa {

struct BlockContext {
  Generation generation = Generation::a2;
  uint32_t block = 0, blocks = 1;
  uint64_t tiling_key = 0;
  uint8_t* ub = nullptr;  // below 4 GiB, between guard pages
  uint32_t ub_bytes = 0;  // what a kernel may allocate; the 950 has library scratch above it
  // The dialects' per-core variables, zeroed when a block starts: PTO's event counters and Ascend C's own.
  uint8_t next_event_id[kPipeCount][kPipeCount] = {};
  alignas(8) uint8_t dialect_state[512] = {};

  // Either form of a UB address as an offset.
  uint64_t ub_offset(UbAddress address) const {
    const auto base = reinterpret_cast<uintptr_t>(ub);
    return address >= base ? address - base : address;
  }
};

BlockContext& block_context();
bool inside_launch();

void issue(const MemoryVector& instruction, const Origin& origin);
void issue(const BlockTranspose& instruction, const Origin& origin);
void issue(const Copy& instruction, const Origin& origin);
void issue(const StridedLoad& instruction, const Origin& origin);
void issue(const Sync& instruction, const Origin& origin);
void issue(const StateWrite& instruction, const Origin& origin);
void issue(ScalarWork work, const Origin& origin);
// Returns the host bytes for the caller to read or write at once; harmless scratch if the access was out of bounds.
void* issue(const ScalarAccess& instruction, const Origin& origin);
// The same for an element of 1, 2, 4 or 8 bytes, whose value is in the low bits.
uint64_t read_element(MemorySpace space, uint32_t size, uint64_t address, UbAddress buffer_end, const Origin& origin);
void write_element(MemorySpace space, uint32_t size, uint64_t address, UbAddress buffer_end, uint64_t value,
                   const Origin& origin);
uint64_t read_state(StateRegister source, const Origin& origin);

// These open a vector function if none is open. It ends when the outermost scope closes or, if there is no scope, at
// the next instruction of any other kind.
void issue(const RegisterVector& instruction, const Origin& origin);
void issue(const RegisterTransfer& instruction, const Origin& origin);
void issue(const MemoryBarrier& instruction, const Origin& origin);
// Scopes nest, and one without instructions costs nothing.
void open_vector_function(const Origin& origin);
void close_vector_function();

}  // namespace aivsim::isa
