// Bank conflicts, and elements that go through the scalar unit.
#include <fmt/format.h>

#include <utility>

#include "sim/explain/study.h"
#include "sim/timing/vector_timer.h"

namespace aivsim::explain {
namespace {

using isa::kBlockBytes;
using isa::MemoryVector;
using semantics::OperandRole;

constexpr size_t kInstructionsSampled = 64;
constexpr size_t kOffsetsNamed = 4;

struct Operand {
  OperandRole role;
  isa::VectorOperand MemoryVector::* field;
  const char* name;
};
constexpr Operand kOperands[] = {{OperandRole::b, &MemoryVector::b, "second source"},
                                 {OperandRole::a, &MemoryVector::a, "first source"},
                                 {OperandRole::dst, &MemoryVector::dst, "destination"}};

// The pattern of banks repeats after this.
constexpr uint32_t kBankPeriod = 2 * isa::kRepeatBytes;

// Going up through UB: where a line's other operands give way to one of them, and where they take over again.
struct Stretches {
  std::vector<uint64_t> starts, ends;
};

// Padding before the buffers that one operand of a line uses, which moves all that lies above it; or an odd block
// stride for that operand.
struct Cure {
  const Operand* operand = nullptr;
  uint32_t line = 0;
  Stretches places{};
  uint32_t padding = 0;        // 0 for the stride
  uint32_t padding_after = 0;  // puts what follows back in its groups

  MemoryVector applied_to(const Step& step) const {
    MemoryVector instruction = step.vector->instruction;
    if (padding == 0 && step.line == line) (instruction.*operand->field).block_stride |= 1;
    for (const Operand& each : kOperands) {
      uint64_t& address = (instruction.*each.field).address;
      const auto passed = [&](const std::vector<uint64_t>& all) {
        return std::ranges::upper_bound(all, address) - all.begin();
      };
      address += padding * passed(places.starts) + padding_after * passed(places.ends);
    }
    return instruction;
  }
};

Stretches stretches_of(const Study& study, uint32_t line, OperandRole role) {
  std::map<uint64_t, bool> has_role;
  for (const Step& step : study.steps) {
    if (step.line != line || step.vector == nullptr) continue;
    for (const Operand& operand : kOperands) {
      if (std::ranges::count(step.accesses, operand.role, &semantics::Access::role) == 0) continue;
      has_role[(step.vector->instruction.*operand.field).address] |= operand.role == role;
    }
  }
  Stretches stretches;
  bool inside = false;
  for (const auto& [address, has] : has_role) {
    if (std::exchange(inside, has) != has) (has ? stretches.starts : stretches.ends).push_back(address);
  }
  return stretches;
}

// Calls visit(position, cycles saved) for the memory vector instructions from `first` on, `most` of them at most.
template <typename Visit>
void retime(const Study& study, timing::VectorTimer& timer, const Cure& cure, size_t first, size_t most, Visit visit) {
  for (size_t position = first; position < study.steps.size() && most > 0; ++position) {
    const Step& step = study.steps[position];
    if (step.vector == nullptr) continue;
    --most;
    visit(position, int64_t{timer.time(step.vector->instruction, step.vector->lanes).occupancy} -
                        timer.time(cure.applied_to(step), step.vector->lanes).occupancy);
  }
}

std::string describe(const Cure& cure, const Step& step) {
  if (cure.padding == 0) {
    const uint32_t stride = (step.vector->instruction.*cure.operand->field).block_stride;
    return fmt::format("pad the {} so that its block stride is {}, not {}", cure.operand->name, stride | 1, stride);
  }
  const std::span<const uint64_t> starts = cure.places.starts;
  const size_t named = std::min(starts.size(), kOffsetsNamed);
  return fmt::format("put {} bytes of padding before the {}, at UB offset{} {}{}{}", cure.padding, cure.operand->name,
                     named > 1 ? "s" : "", fmt::join(starts.first(named), ", "),
                     starts.size() > named ? " and so on" : "",
                     cure.padding_after > 0 ? fmt::format(", and {} after it", cure.padding_after) : "");
}

// Tries each operand at the offsets that change its groups, and with an odd stride.
void advise_on_placement(Study& study, size_t first, const std::string& message) {
  const Step& step = study.steps[first];
  timing::Assumptions ignored(study.chip);
  timing::VectorTimer timer(study.chip, ignored);
  Cure best;
  int64_t most_saved = 0;
  const auto consider = [&](const Cure& cure) {
    int64_t saved = 0;
    retime(study, timer, cure, first, kInstructionsSampled, [&](size_t, int64_t cycles) { saved += cycles; });
    if (saved <= most_saved) return;
    most_saved = saved;
    best = cure;
  };
  for (const Operand& operand : kOperands) {
    const Stretches places = stretches_of(study, step.line, operand.role);
    if (places.starts.empty()) continue;
    for (const uint32_t padding : {256, 32, 64, 128}) {
      consider({&operand, step.line, places, padding});
      if (!places.ends.empty()) consider({&operand, step.line, places, padding, kBankPeriod - padding});
    }
    if ((step.vector->instruction.*operand.field).block_stride != 0) consider({&operand, step.line});
  }
  if (most_saved == 0) return;
  Trial trial = study.unchanged();
  retime(study, timer, best, 0, study.steps.size(),
         [&](size_t position, int64_t saved) { trial.program[position].occupancy -= static_cast<uint32_t>(saved); });
  // Whatever else uses the padded layout changes too.
  trial.ideal = best.padding == 0;
  study.advise("bank_conflict", step.line, message, describe(best, step), study.price(trial));
}

// Of a vector function only the bytes are known, so all that shows is an even stride.
void advise_on_function(Study& study, const Step& step, const std::string& message) {
  const auto has_even_stride = [](const semantics::Access& access) {
    const semantics::Region& region = access.region;
    return !region.dense() && region.inner.stride % (2 * uint64_t{kBlockBytes}) == 0;
  };
  const auto strided = std::ranges::find_if(step.accesses, has_even_stride);
  Trial trial = study.unchanged();
  trial.ideal = true;
  for (size_t position = 0; position < trial.program.size(); ++position) {
    const Step& other = study.steps[position];
    uint32_t& occupancy = trial.program[position].occupancy;
    if (other.line == step.line) occupancy -= std::min(occupancy, other.event.bank_conflict_cycles);
  }
  study.advise("bank_conflict", step.line, message,
               strided != step.accesses.end()
                   ? fmt::format("pad the rows at UB offset {} from {} bytes to {}", strided->region.base,
                                 strided->region.inner.stride, strided->region.inner.stride + kBlockBytes)
                   : "give its strided loads and stores an odd number of 32-byte blocks as their stride",
               study.price(trial));
}

// The line with most of `cycles(line)`, if all lines together hold enough of the critical path.
template <typename Measure>
std::optional<uint32_t> most_critical(const Study& study, Measure cycles) {
  Cycle sum = 0;
  for (const report::LineFigures& line : study.lines) sum += cycles(line);
  if (static_cast<double>(sum) <= kLeastGain * static_cast<double>(study.explanation.path.cycles)) return std::nullopt;
  return std::ranges::max_element(study.lines, {}, cycles) - study.lines.begin();
}

void advise_on_banks(Study& study) {
  const auto line =
      most_critical(study, [](const report::LineFigures& figures) { return figures.critical[Cause::bank_conflict]; });
  const auto first = std::ranges::find_if(
      study.steps, [&](const Step& step) { return step.line == line && step.event.bank_conflict_cycles > 0; });
  if (first == study.steps.end()) return;
  const report::LineFigures& figures = study.lines[*line];
  const std::string message = fmt::format("bank conflicts in {} hold V for {} of the time", figures.call,
                                          study.percent(figures.cycles[Cause::bank_conflict]));
  if (first->vector == nullptr) return advise_on_function(study, *first, message);
  advise_on_placement(study, first - study.steps.begin(), message);
}

void advise_on_scalar_accesses(Study& study) {
  constexpr uint64_t kLeastElements = 16;
  const uint64_t trips = study.loop() ? study.loop()->trips : 1;
  const auto is_element_loop = [&](const report::LineFigures& line) {
    return (line.instruction == "scalar_read" || line.instruction == "scalar_write") &&
           line.count >= kLeastElements * trips;
  };
  const auto line = most_critical(study, [&](const report::LineFigures& figures) {
    return is_element_loop(figures) ? figures.critical.total() : 0;
  });
  if (!line) return;
  Trial trial = study.unchanged();
  trial.ideal = true;
  for (size_t position = 0; position < trial.program.size(); ++position) {
    trial.program[position].removed = is_element_loop(study.lines[study.steps[position].line]);
  }
  study.advise(
      "scalar_loop", *line,
      fmt::format("the scalar unit goes through {} elements one by one", fmt::group_digits(study.lines[*line].count)),
      "use vector instructions and copies", study.price(trial));
}

}  // namespace

void advise_on_computation(Study& study) {
  advise_on_banks(study);
  advise_on_scalar_accesses(study);
}

}  // namespace aivsim::explain
