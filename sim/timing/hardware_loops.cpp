#include "sim/timing/hardware_loops.h"

#include <algorithm>
#include <span>

namespace aivsim::timing {
namespace {

// A helper that is called twice also repeats its lines, and so does a loop that the compiler would unroll. A trip of a
// hardware loop is a whole piece of work: it loads, and either stores or builds on the trip before.
bool is_trip(const RegisterProgram& program, size_t first, size_t length) {
  bool loads = false, keeps = false;
  for (const Step& step : std::span(program).subspan(first, length)) {
    loads |= step.kind == StepKind::load;
    keeps |= step.kind == StepKind::store || std::ranges::any_of(step.sources, [&](StepNumber source) {
               return source > first - length && source <= first;
             });
  }
  return length > 1 && loads && keeps;
}

}  // namespace

std::vector<LoopMark> find_loops(const RegisterProgram& program) {
  std::vector<LoopMark> marks(program.size() + 1);
  // From the second trip on, every step of an innermost loop is one trip's length from the last one of its line.
  size_t second_trip = 0, length = 0;
  const auto close = [&](size_t end) {
    if (length == 0 || end - second_trip < length || !is_trip(program, second_trip, length)) return;
    marks[second_trip - length] = LoopMark::entry;
    for (size_t first = second_trip; first <= end; first += length) marks[first] = LoopMark::boundary;
  };
  std::array<StepNumber, 1024> latest{};
  for (size_t index = 0; index < program.size(); ++index) {
    const Step& step = program[index];
    StepNumber& seen = latest[(step.line + 389U * step.cost) % latest.size()];
    const bool recurs = seen != 0 && program[seen - 1].line == step.line && program[seen - 1].cost == step.cost;
    const size_t distance = recurs ? index + 1 - seen : 0;
    seen = static_cast<StepNumber>(index + 1);
    if (distance == length) continue;
    close(index);
    second_trip = index;
    length = distance;
  }
  close(program.size());
  return marks;
}

}  // namespace aivsim::timing
