#include "sim/machine/vector_function.h"

#include <algorithm>
#include <bit>

#include "isa/semantics/register_bits.h"
#include "sim/timing/register_engine.h"
#include "sim/timing/register_loops.h"

namespace aivsim::machine {
namespace {

using isa::Distribution;
using isa::kRepeatBytes;
using isa::Opcode;
using isa::Shape;
using timing::StepKind;
using timing::StepNumber;

// Up to the end of the last enabled lane.
uint16_t enabled_bytes(const isa::MaskRegister* mask, uint32_t lane_bytes) {
  if (mask == nullptr) return kRepeatBytes;
  const uint32_t end = semantics::MaskBits(mask).end();
  return static_cast<uint16_t>((end + lane_bytes - 1) & ~(lane_bytes - 1));
}

bool is_pair(bool pairs, isa::ElementType type) { return pairs && bits(type) == 64; }

uint8_t stamp(isa::VectorRegister* reg, bool pair, uint64_t producer) {
  if (reg == nullptr) return 0;
  reg->producer = producer;
  if (pair) reg[1].producer = producer;
  return pair ? 2 : 1;
}

void stamp(isa::RegisterState* reg, uint64_t producer) {
  if (reg != nullptr) reg->producer = producer;
}

// Whether the first lanes of the register come from the first bytes that the load reads, in proportion.
bool loads_in_order(const isa::RegisterTransfer& load) {
  const Distribution spread = load.distribution;
  return (load.opcode == Opcode::load || load.opcode == Opcode::load_double || load.opcode == Opcode::load_unaligned) &&
         spread != Distribution::broadcast && spread != Distribution::broadcast_block &&
         spread != Distribution::element_to_block;
}

}  // namespace

StepNumber VectorFunction::number_of(const isa::RegisterState* source) const {
  const uint64_t number = source != nullptr ? source->producer - steps_before_ : 0;
  return number <= program_.size() ? static_cast<StepNumber>(number) : 0;
}

StepNumber VectorFunction::number_of(const isa::VectorRegister* source, bool pair) const {
  return source != nullptr && pair ? std::max(number_of(source), number_of(source + 1)) : number_of(source);
}

// For the caller to fill in: copying a freshly made step stalls the host for as long as the rest of the instruction.
[[gnu::always_inline]] inline timing::Step& VectorFunction::append(const std::array<StepNumber, 4>& sources,
                                                                   uint16_t cost, const LaneFlow& flow) {
  flows_.push_back(flow);
  has_partial_mask_ |= flow.enabled_bytes != kRepeatBytes;
  timing::Step& step = program_.emplace_back();
  step.sources = sources;
  step.cost = cost;
  return step;
}

void VectorFunction::expand_lone_loop() {
  if (!lone_loop_) return;
  timing::append_loop(environment_.chip, lone_loop_->instruction, lone_loop_->lanes, program_);
  flows_.resize(program_.size());
  lone_loop_.reset();
}

void VectorFunction::add(const isa::RegisterVector& instruction, uint16_t cost, const isa::Origin& origin) {
  expand_lone_loop();
  const isa::Operation& operation = instruction.operation;
  const Shape shape = info(operation.opcode).shape;
  const bool pair_in = is_pair(instruction.pairs, operation.type),
             pair_out = is_pair(instruction.pairs, operation.result);
  const bool keeps_old = instruction.merging || shape == Shape::accumulating;
  const StepNumber b = instruction.b != nullptr ? number_of(instruction.b, pair_in) : number_of(instruction.mask_b);
  const StepNumber last = keeps_old ? number_of(instruction.dst, pair_out) : number_of(instruction.mask_a);
  const std::array sources{number_of(instruction.a, pair_in), b, number_of(instruction.mask), last};

  const bool lanewise =
      shape <= Shape::select || (operation.opcode >= Opcode::mask_move && operation.opcode <= Opcode::mask_select);
  const bool masks_sources = shape != Shape::select && shape <= Shape::reduce_pair;
  const uint32_t lane_bytes = pair_in || pair_out ? 4 : std::max({bytes(operation.type), bytes(operation.result), 1U});
  LaneFlow flow{enabled_bytes(masks_sources ? instruction.mask : nullptr, lane_bytes), lanewise, instruction.merging};
  if (operation.opcode == Opcode::mask_from_register)
    flow.enabled_bytes = static_cast<uint16_t>((instruction.variant + 1) * kRepeatBytes / lane_bytes / 8);
  if (operation.opcode == Opcode::broadcast_lane && instruction.variant == 0 && !instruction.merging)
    flow.enabled_bytes = static_cast<uint16_t>(lane_bytes);
  timing::Step& step = append(sources, cost, flow);
  step.opcode = operation.opcode;
  step.line = origin.line;
  const uint64_t producer = steps_before_ + program_.size();
  step.results = stamp(instruction.dst, pair_out, producer) + stamp(instruction.second_dst, pair_out, producer);
  stamp(instruction.mask_dst, producer);
  stamp(instruction.second_mask_dst, producer);
}

void VectorFunction::add(const isa::RegisterTransfer& instruction, uint16_t cost, const semantics::Footprint& footprint,
                         const isa::Origin& origin) {
  expand_lone_loop();
  const bool stores = info(instruction.opcode).shape == Shape::store;
  const bool pair = is_pair(instruction.pairs, instruction.type);
  std::array<StepNumber, 4> sources{number_of(instruction.indices), number_of(instruction.carry),
                                    number_of(instruction.mask)};
  LaneFlow flow;
  if (stores) {
    if (instruction.second_reg != nullptr) sources[0] = number_of(instruction.second_reg);
    sources[3] = instruction.reg != nullptr ? number_of(instruction.reg, pair) : number_of(instruction.mask_reg);
    const uint32_t lane_bytes = pair ? 4 : bytes(instruction.type);
    if (instruction.opcode == Opcode::store || pair) flow.enabled_bytes = enabled_bytes(instruction.mask, lane_bytes);
    if (instruction.opcode == Opcode::store_first) flow.enabled_bytes = static_cast<uint16_t>(lane_bytes);
    if (instruction.opcode == Opcode::store_unaligned)
      flow.enabled_bytes = static_cast<uint16_t>(std::min(instruction.count * lane_bytes, kRepeatBytes));
  }
  timing::Step& step = append(sources, cost, flow);
  step.kind = stores ? StepKind::store : StepKind::load;
  step.opcode = instruction.opcode;
  step.line = origin.line;
  if (!footprint.empty()) step.banks = bank_use(banks_, footprint.front().region, step.kind);
  const auto number = static_cast<StepNumber>(program_.size());
  const uint64_t producer = steps_before_ + number;
  if (!stores) {
    step.results = stamp(instruction.reg, pair, producer) + stamp(instruction.second_reg, pair, producer);
    stamp(instruction.mask_reg, producer);
  }
  stamp(instruction.carry, producer);
  for (const semantics::Access& access : footprint) {
    accesses_.add(
        {access.region, origin, instruction.reg, number, access.kind, !stores && loads_in_order(instruction)});
  }
}

void VectorFunction::add(const isa::MemoryBarrier& instruction) {
  expand_lone_loop();
  const auto bits = static_cast<uint16_t>((instruction.after_loads ? timing::kBarrierAfterLoads : 0) |
                                          (instruction.after_stores ? timing::kBarrierAfterStores : 0) |
                                          (instruction.holds_loads ? timing::kBarrierHoldsLoads : 0) |
                                          (instruction.holds_stores ? timing::kBarrierHoldsStores : 0));
  append({}, bits, {}).kind = StepKind::barrier;
  accesses_.add_barrier(instruction);
}

void VectorFunction::add(const isa::MemoryVector& instruction, const semantics::Lanes& lanes,
                         const semantics::Footprint& footprint, const isa::Origin& origin) {
  const bool is_first = empty();
  expand_lone_loop();
  lone_loop_ = {instruction, lanes};
  if (!is_first) expand_lone_loop();
  for (const semantics::Access& access : footprint)
    accesses_.add({access.region, origin, nullptr, 0, access.kind, false});
}

void VectorFunction::note_origin(const isa::Origin& origin) {
  expand_lone_loop();
  origins_.emplace_back(program_.size(), origin);
}

std::vector<events::RegisterStep> VectorFunction::steps() {
  expand_lone_loop();
  std::vector<events::RegisterStep> steps = register_steps(environment_.chip, program_, {});
  size_t end = steps.size();
  for (auto noted = origins_.rbegin(); noted != origins_.rend(); ++noted) {
    while (end > noted->first) steps[--end].origin = noted->second;
  }
  return steps;
}

timing::VectorTime VectorFunction::time() {
  timing::VectorTimer& timer = environment_.vector_timer;
  return lone_loop_ ? timer.time(lone_loop_->instruction, lone_loop_->lanes) : timer.time(program_);
}

// A load has no mask, so a loop's last trip reads past its data. Working back from the stores finds how much of each
// load matters; the rest can race with nothing.
void VectorFunction::trim_loads() {
  needed_bytes_.assign(program_.size() + 1, 0);
  for (auto number = static_cast<StepNumber>(program_.size()); number > 0; --number) {
    const LaneFlow& flow = flows_[number - 1];
    const uint16_t own = flow.lanewise ? needed_bytes_[number] : kRepeatBytes;
    const auto& sources = program_[number - 1].sources;
    const bool is_transfer = program_[number - 1].kind != StepKind::compute;
    for (size_t i = 0; i < sources.size(); ++i) {
      // The alignment register orders unaligned accesses, but passes on no lanes.
      if (is_transfer && i == timing::kCarrySource) continue;
      const uint16_t needed = flow.keeps_old && i + 1 == sources.size() ? own : std::min(own, flow.enabled_bytes);
      needed_bytes_[sources[i]] = std::max(needed_bytes_[sources[i]], needed);
    }
  }
  accesses_.trim(needed_bytes_);
}

const checks::FunctionAccesses::Summary& VectorFunction::summarise(const events::Place& place) {
  if (has_partial_mask_) trim_loads();
  const auto depends = [this](StepNumber step, StepNumber earlier) { return this->depends(step, earlier); };
  return accesses_.summarise({kWindowSteps, depends}, place, environment_.findings);
}

// The two are less than a window apart.
bool VectorFunction::depends(StepNumber step, StepNumber earlier) const {
  uint64_t needed = uint64_t{1} << (step - earlier);
  while (needed > 1) {
    const uint32_t latest = std::bit_width(needed) - 1;
    needed ^= uint64_t{1} << latest;
    for (const StepNumber source : program_[earlier + latest - 1].sources)
      needed |= source >= earlier ? uint64_t{1} << (source - earlier) : 0;
  }
  return needed != 0;
}

void VectorFunction::clear() {
  steps_before_ += program_.size();
  program_.clear();
  flows_.clear();
  origins_.clear();
  has_partial_mask_ = false;
  lone_loop_.reset();
  accesses_.clear();
}

std::vector<events::RegisterStep> register_steps(const config::Chip& chip, const timing::RegisterProgram& program,
                                                 const isa::Origin& origin) {
  std::vector<events::RegisterStep> steps;
  for (const auto [start, end] : timing::step_times(chip, program)) {
    const timing::Step& step = program[steps.size()];
    if (step.kind == StepKind::barrier) {
      steps.push_back({"memory_barrier", "barrier", origin, start, end});
    } else {
      const config::Unit unit = chip.vector.costs.costs()[step.cost].unit;
      steps.push_back({name(step.opcode), config::kUnitNames[static_cast<size_t>(unit)], origin, start, end});
    }
  }
  return steps;
}

}  // namespace aivsim::machine
