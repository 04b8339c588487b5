// Sizes and names that the instruction set itself fixes. Everything that varies between chips is in a chip file.
#pragma once

#include <cstdint>

namespace aivsim::isa {

enum class Generation : uint8_t {
  a2,    // vector instructions go from memory to memory
  a950,  // vector functions work on registers
};

inline constexpr uint32_t kBlockBytes = 32;
inline constexpr uint32_t kBlocksPerRepeat = 8;
inline constexpr uint32_t kRepeatBytes = kBlockBytes * kBlocksPerRepeat;  // also the width of a register
inline constexpr uint32_t kFlagIds = 8;
inline constexpr uint32_t kMutexIds = 32;

// A place in the unified buffer (UB): either its offset, or the host address BlockContext::ub + offset.
using UbAddress = uint64_t;

// The first four are the vector core's. The cube core's are named only so that their use can be reported.
enum class Pipe : uint8_t { s, v, mte2, mte3, all, m, mte1, fix };
inline constexpr uint32_t kPipeCount = 4;
inline constexpr const char* kPipeNames[] = {"S", "V", "MTE2", "MTE3", "ALL", "M", "MTE1", "FIX"};

constexpr uint32_t index(Pipe pipe) { return static_cast<uint32_t>(pipe); }
constexpr const char* name(Pipe pipe) { return kPipeNames[index(pipe)]; }

}  // namespace aivsim::isa
