// What a program's synchronisation is there for. Accesses are compared by their hulls, so a doubt counts as a need.
#pragma once

#include "sim/explain/program.h"

namespace aivsim::explain {

// Whether a wait of `pipe` for `source` goes against the flow of data, from load to compute to store: a wait for a
// buffer to be free.
constexpr bool waits_for_buffer(Pipe pipe, Pipe source) {
  return (pipe == Pipe::mte2 && (source == Pipe::v || source == Pipe::mte3)) ||
         (pipe == Pipe::v && source == Pipe::mte3);
}

// For each step, the last on each pipe that touches the same bytes and that the program makes it follow.
using Needs = std::vector<IndexByPipe>;

struct Dependences {
  Needs as_written;
  Needs double_buffered;  // were there two of each buffer that copies use
};

// Nothing if a wait comes before its set, or the accesses are too many to compare quickly.
std::optional<Dependences> find_dependences(isa::Generation generation, std::span<const Step> steps,
                                            const Program& program);

// Adds a wait wherever the program leaves a need unmet, and returns how many.
size_t meet_needs(const Needs& needs, Program& program);

}  // namespace aivsim::explain
