#include "sim/checks/self_overlap.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "sim/checks/allocation.h"

namespace aivsim::checks {
namespace {

using isa::kBlockBytes;
using isa::Opcode;
using semantics::Layout;
using semantics::OperandRole;

// Results take about as many cycles to reach UB as this many repeats take to start.
constexpr uint32_t kRepeatsInFlight = 16;

// The hardware forwards a running result through the second source of these.
bool may_accumulate(const isa::MemoryVector& instruction) {
  constexpr Opcode kForwarded[] = {Opcode::add, Opcode::sub,      Opcode::mul,     Opcode::max,
                                   Opcode::min, Opcode::add_relu, Opcode::sub_relu};
  return std::ranges::find(kForwarded, instruction.operation.opcode) != std::end(kForwarded) &&
         (instruction.b.repeat_stride == 0 || instruction.dst.repeat_stride == 0);
}

void check_source(const Layout& dst, const Layout& source, const semantics::Lanes& lanes, const events::Place& place,
                  events::Findings& findings) {
  const bool in_place = source.base == dst.base && source.lane_bits >= dst.lane_bits &&
                        source.block_pitch == dst.block_pitch && source.repeat_pitch >= dst.repeat_pitch &&
                        source.repeat_pitch >= source.bytes(lanes.active(0).end());
  if (in_place || (source.base >= dst.base && source.lane_bits >= dst.lane_bits && source.contiguous(lanes) &&
                   dst.contiguous(lanes)))
    return;
  std::unordered_map<uint64_t, uint32_t> writers;
  for (uint32_t repeat = 0; repeat < lanes.repeats; ++repeat) {
    const auto for_each_block = [&, active = lanes.active(repeat)](const Layout& layout, auto visit) {
      const uint32_t block_lanes = kBlockBytes * 8 / layout.lane_bits;
      for (uint32_t lane = active.next(0, true); lane < lanes.per_repeat;
           lane = active.next((lane / block_lanes + 1) * block_lanes, true)) {
        visit(layout.offset(repeat, lane / block_lanes * kBlockBytes));
      }
    };
    std::optional<std::pair<uint64_t, uint32_t>> clash;
    for_each_block(source, [&](uint64_t block) {
      if (const auto writer = writers.find(block); writer != writers.end()) clash = *writer;
    });
    if (clash) {
      const bool near = repeat - clash->second < kRepeatsInFlight;
      return findings.add(
          events::FindingKind::race, near ? events::Severity::error : events::Severity::warning, {place}, [&] {
            return events::Explanation{
                fmt::format("read after write in one instruction: repeat {} of {} reads {}, which its repeat {} writes",
                            repeat, place.origin.call,
                            describe_bytes({clash->first, clash->first + kBlockBytes}, nullptr), clash->second),
                "let the destination be exactly the source, or apart from it"};
          });
    }
    for_each_block(dst, [&](uint64_t block) { writers[block] = repeat; });
  }
}

}  // namespace

void check_self_overlap(const isa::MemoryVector& instruction, const semantics::Lanes& lanes,
                        const semantics::Footprint& footprint, const events::Place& place, events::Findings& findings) {
  if (lanes.repeats < 2 || footprint.size() < 2) return;
  const isa::Operation& operation = instruction.operation;
  const Layout dst(instruction.dst, bits(operation.result));
  const semantics::Range written{dst.base, dst.offset(lanes.repeats - 1, dst.bytes(lanes.per_repeat) - 1) + 1};
  OperandRole checked = OperandRole::dst;
  for (const semantics::Access& access : footprint) {
    if (access.role == checked || access.role == OperandRole::dst || access.role == OperandRole::bits ||
        !access.region.hull().overlaps(written))
      continue;
    checked = access.role;
    if (checked == OperandRole::b && may_accumulate(instruction)) continue;
    check_source(dst, Layout(checked == OperandRole::a ? instruction.a : instruction.b, bits(operation.type)), lanes,
                 place, findings);
  }
}

}  // namespace aivsim::checks
