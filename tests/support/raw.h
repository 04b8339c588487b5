// Machine instructions spelt briefly, for tests that need no dialect. Each carries its caller's line.
#pragma once

#include "isa/core/issue.h"
#include "tests/support/bench.h"

namespace aivsim::test::raw {

using isa::ElementType;
using isa::Opcode;
using isa::Pipe;
using isa::Site;

// As Ascend C's calls are; a test turns automatic synchronisation off at the device.
inline isa::Origin from(Site site, const char* call) { return {site, call, isa::AutoSync::eligible}; }

inline void load(uint64_t ub, const void* gm, uint32_t bytes, Site site = Site::here()) {
  issue(isa::Copy{.direction = isa::CopyDirection::load,
                  .dst = ub,
                  .src = reinterpret_cast<uintptr_t>(gm),
                  .burst_bytes = bytes},
        from(site, "load"));
}

inline void store(void* gm, uint64_t ub, uint32_t bytes, Site site = Site::here()) {
  issue(isa::Copy{.direction = isa::CopyDirection::store,
                  .dst = reinterpret_cast<uintptr_t>(gm),
                  .src = ub,
                  .burst_bytes = bytes},
        from(site, "store"));
}

// Whole repeats of float32.
inline isa::MemoryVector vector(Opcode opcode, uint64_t dst, uint64_t a, uint64_t b, uint32_t repeats) {
  return {.operation = {opcode, ElementType::float32},
          .dst = {dst},
          .a = {a},
          .b = {b},
          .lanes = isa::LaneSource::whole,
          .repeats = repeats};
}

inline void run(const isa::MemoryVector& instruction, Site site = Site::here()) {
  issue(instruction, from(site, name(instruction.operation.opcode)));
}

inline void add(uint64_t dst, uint64_t a, uint64_t b, uint32_t repeats, Site site = Site::here()) {
  run(vector(Opcode::add, dst, a, b, repeats), site);
}

inline void fill(uint64_t dst, float value, uint32_t repeats, Site site = Site::here()) {
  isa::MemoryVector instruction = vector(Opcode::fill, dst, 0, 0, repeats);
  instruction.operation.scalar_slot = isa::ScalarSlot::a;
  instruction.operation.scalar = isa::to_bits(value);
  run(instruction, site);
}

inline void set(Pipe source, Pipe target, int64_t id = 0, Site site = Site::here()) {
  issue(isa::Sync{isa::SyncKind::set_flag, source, target, id}, from(site, "set"));
}
inline void wait(Pipe source, Pipe target, int64_t id = 0, Site site = Site::here()) {
  issue(isa::Sync{isa::SyncKind::wait_flag, source, target, id}, from(site, "wait"));
}
inline void hand_over(Pipe source, Pipe target, Site site = Site::here()) {
  set(source, target, 7, site);
  wait(source, target, 7, site);
}
inline void barrier(Pipe pipe, Site site = Site::here()) {
  issue(isa::Sync{isa::SyncKind::barrier, pipe}, from(site, "barrier"));
}
inline void lock(Pipe pipe, int64_t id, Site site = Site::here()) {
  issue(isa::Sync{.kind = isa::SyncKind::lock, .pipe = pipe, .id = id}, from(site, "lock"));
}
inline void unlock(Pipe pipe, int64_t id, Site site = Site::here()) {
  issue(isa::Sync{.kind = isa::SyncKind::unlock, .pipe = pipe, .id = id}, from(site, "unlock"));
}
inline void sync_all(Site site = Site::here()) { issue(isa::Sync{isa::SyncKind::sync_all}, from(site, "SyncAll")); }

inline void set_state(isa::StateRegister target, uint64_t value, uint64_t high = 0, Site site = Site::here()) {
  issue(isa::StateWrite{target, value, high}, from(site, "set_state"));
}

template <typename T>
T& scalar(isa::ScalarKind kind, isa::MemorySpace space, uint64_t address, Site site) {
  return *static_cast<T*>(issue(isa::ScalarAccess{kind, space, sizeof(T), address},
                                from(site, kind == isa::ScalarKind::read ? "get" : "put")));
}
inline float get(uint64_t ub, Site site = Site::here()) {
  return scalar<float>(isa::ScalarKind::read, isa::MemorySpace::ub, ub, site);
}
inline void put(uint64_t ub, float value, Site site = Site::here()) {
  scalar<float>(isa::ScalarKind::write, isa::MemorySpace::ub, ub, site) = value;
}

inline uint32_t block() { return isa::block_context().block; }

}  // namespace aivsim::test::raw
