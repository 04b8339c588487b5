// The values and footprints of vector instructions that work in UB. Every address here is an offset.
#pragma once

#include "isa/core/memory_vector.h"
#include "isa/semantics/lanes.h"

namespace aivsim::semantics {

struct VectorWork {
  const isa::MemoryVector& instruction;
  const Lanes& lanes;
  const Modes& modes;

  const isa::Operation& operation() const { return instruction.operation; }
  Layout dst() const { return {instruction.dst, bits(operation().result)}; }
  Layout a() const { return {instruction.a, bits(operation().type)}; }
  Layout b() const { return {instruction.b, bits(operation().type)}; }
};

// Whether the source is an operand in UB, rather than the scalar or nothing.
bool reads_a(const isa::MemoryVector& instruction);
bool reads_b(const isa::MemoryVector& instruction);

// What the operand's address must be a multiple of.
uint32_t alignment(const isa::MemoryVector& instruction, OperandRole role);

// Appends the bytes that the instruction touches, reads first. Some depend on values, such as a gather's offsets.
void describe(const isa::MemoryVector& instruction, const Lanes& lanes, const Modes& modes,
              const VectorStorage& storage, Footprint& footprint);
void describe(const isa::BlockTranspose& instruction, Footprint& footprint);
bool footprint_depends_on_values(const isa::MemoryVector& instruction);

// The quickest way to execute the instruction. It serves again for one that differs only in its scalar.
using Executor = void (*)(const VectorWork& work, VectorStorage& storage);
Executor choose_executor(const VectorWork& work, const VectorStorage& storage);

// The footprint must lie inside UB, and the operands be aligned.
void execute(const isa::MemoryVector& instruction, const Lanes& lanes, const Modes& modes, VectorStorage& storage);
void execute(const isa::BlockTranspose& instruction, VectorStorage& storage);

}  // namespace aivsim::semantics
