// The element rules: what each operation does to contiguous lanes. Memory and register instructions of both
// generations come here for their values. No pointer needs alignment.
#pragma once

#include <cstddef>
#include <cstdint>

#include "isa/core/opcode.h"
#include "isa/semantics/core_state.h"

namespace aivsim::semantics {

// Whether the functions below know this operation on these types. They may be called only if so.
bool has_rule(const isa::Operation& operation);

// The shapes that only move lanes need no rule.
inline bool can_execute(const isa::Operation& operation) {
  return info(operation.opcode).shape > isa::Shape::reduce_pair || has_rule(operation);
}

// A lanewise or accumulating operation. The source that operation.scalar_slot names is not read. dst may be a source of
// the same width; otherwise it must not overlap one.
void apply(const isa::Operation& operation, const Modes& modes, void* dst, const void* a, const void* b, size_t lanes);

// Opcode::sequence from a lane other than the first.
void sequence(const isa::Operation& operation, const Modes& modes, void* dst, size_t first_lane, size_t lanes);

// Lane i is bit i % 8 of byte i / 8; `lanes` is a multiple of 8.
void compare(const isa::Operation& operation, const Modes& modes, uint8_t* bits, const void* a, const void* b,
             size_t lanes);

// A set bit picks a. Any number of lanes.
void select(const isa::Operation& operation, void* dst, const uint8_t* bits, const void* a, const void* b,
            size_t lanes);

struct Reduction {
  uint64_t value = 0;  // of operation.result
  uint32_t index = 0;  // of the first lane that holds the maximum or minimum
};

// Any of the reduce_, block_ and pair_ opcodes over a power of two of lanes, at most 256, and at least 8 for a maximum
// or minimum. Sums go up a tree of neighbours and are rounded at each step. Lanes whose bit in `active` is clear count
// as the identity; null stands for all lanes.
Reduction reduce(const isa::Operation& operation, const Modes& modes, const void* source, const uint8_t* active,
                 size_t lanes);

// The first active lane that holds a maximum or minimum of `value`.
uint32_t find_winner(isa::ElementType type, uint64_t value, const void* source, const uint8_t* active, size_t lanes);

// As reduce(), without indices, for each `group` consecutive lanes of at most 512. The results lie side by side in dst.
void reduce_groups(const isa::Operation& operation, const Modes& modes, void* dst, const void* source,
                   const uint8_t* active, size_t lanes, size_t group);

}  // namespace aivsim::semantics
