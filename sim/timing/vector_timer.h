// Times vector work on either generation, and remembers the answers.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "isa/semantics/lanes.h"
#include "sim/timing/assumptions.h"
#include "sim/timing/memo.h"
#include "sim/timing/register_program.h"
#include "sim/timing/vector_time.h"

namespace aivsim::timing {

class VectorTimer {
 public:
  VectorTimer(const config::Chip& chip, Assumptions& assumptions, size_t most_instructions = kMostPlans)
      : chip_(chip), assumptions_(assumptions), instructions_(most_instructions), transposes_(most_instructions) {}

  // Whether the chip has it as a memory vector instruction. Only those may be timed.
  bool supports(const isa::Operation& operation) const;

  // Addresses are offsets.
  VectorTime time(const isa::MemoryVector& instruction, const semantics::Lanes& lanes);
  VectorTime time(const isa::BlockTranspose& instruction);
  VectorTime time(const RegisterProgram& program);

 private:
  struct BytesHash {
    using is_transparent = void;
    size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
  };

  VectorTime noted(const VectorTime& time) {
    assumptions_.note_rows(time.assumed_rows);
    return time;
  }

  const config::Chip& chip_;
  Assumptions& assumptions_;
  Memo<9, VectorTime> instructions_;
  Memo<2 + 2 * isa::BlockTranspose::kBlocks, VectorTime> transposes_;
  std::unordered_map<std::string, VectorTime, BytesHash, std::equal_to<>> programs_;
  const decltype(programs_)::value_type* last_program_ = nullptr;
  size_t program_bytes_ = 0;
  RegisterProgram loop_;
};

}  // namespace aivsim::timing
