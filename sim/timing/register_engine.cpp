// The 950's out-of-order engine. Instructions are dispatched in order while the queue and the register file have room,
// and start as soon as their sources, a port and their unit allow. The oldest instruction wins a contested cycle, so
// each is given its start as it is dispatched. Only stores must wait for theirs: they take what later loads leave of
// UB.
#include "sim/timing/register_engine.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "sim/timing/hardware_loops.h"

namespace aivsim::timing {
namespace {

using config::OperationCost;
using config::Unit;

constexpr uint32_t kMostPorts = 4;

// What is taken, and what comes back, in one cycle.
struct Slot {
  std::array<uint8_t, kMostPorts> busy_units{}, in_flight{};
  uint8_t started_ports = 0, finishing_ports = 0;
  uint8_t loads = 0, loading_banks = 0;
  uint32_t freed_entries = 0, freed_registers = 0;
};

// The slots from the present cycle on.
class Calendar {
 public:
  uint32_t now() const { return now_; }
  Slot& operator[](uint32_t cycle) { return ring_[cycle & mask_]; }
  void reach(uint32_t cycle) {
    if (cycle - now_ > mask_) grow(cycle);
  }
  void turn() { (*this)[now_++] = {}; }

 private:
  void grow(uint32_t cycle) {
    std::vector<Slot> larger(std::bit_ceil(cycle - now_ + 1));
    for (uint32_t old = now_; old <= now_ + mask_; ++old) larger[old & (larger.size() - 1)] = (*this)[old];
    ring_.swap(larger);
    mask_ = static_cast<uint32_t>(ring_.size()) - 1;
  }

  std::vector<Slot> ring_ = std::vector<Slot>(256);
  uint32_t now_ = 0, mask_ = 255;
};

class Engine {
 public:
  Engine(const config::Chip& chip, const RegisterProgram& program)
      : unit_(chip.vector),
        costs_(unit_.costs.costs().data()),
        program_(program),
        marks_(find_loops(program)),
        placed_(program.size() + 1),
        free_entries_(unit_.queue_entries),
        free_registers_(unit_.physical_registers) {
    for (const Step& step : program) {
      for (const StepNumber source : step.sources) ++placed_[source].readers_left;
    }
  }

  VectorTime run() {
    for (StepNumber number = 1; number <= program_.size(); ++number) place(number);
    finish_stores();
    const uint32_t total = unit_.function_start_cycles + end_ + unit_.function_drain_cycles;
    const uint32_t overlap = std::min(unit_.function_overlap_cycles, total - 1);
    return {total - overlap, overlap, std::min(conflicts_, total), instructions_, assumed_rows_};
  }

  // After run().
  std::vector<StepTime> step_times() const {
    std::vector<StepTime> times;
    for (StepNumber number = 1; number <= program_.size(); ++number) {
      const StepTime& time = placed_[number].time;
      times.push_back({unit_.function_start_cycles + time.start, unit_.function_start_cycles + time.end});
    }
    return times;
  }

 private:
  struct Placed {
    StepTime time;
    const OperationCost* cost = nullptr;
    uint32_t start = 0, released = 0, readers_left = 0;
  };
  struct Store {
    StepNumber number;
    uint32_t ready;
  };

  void place(StepNumber number) {
    const Step& step = program_[number - 1];
    if (step.kind == StepKind::barrier) return place_barrier(step.cost, placed_[number].time);
    obey(marks_[number - 1]);
    const OperationCost& cost = costs_[step.cost];
    assumed_rows_ |= cost.assumed_row;
    Placed& placed = placed_[number];
    placed.cost = &cost;
    uint32_t ready = sources_ready(step, cost);
    // A function with more live values than the file has registers goes on regardless.
    while (free_registers_ < step.results && (registers_due_ > 0 || next_store_ < stores_.size())) next_cycle();
    free_registers_ -= step.results;

    if (step.kind == StepKind::store) {
      stores_.push_back({number, std::max({ready, dispatch(true), stores_from_})});
      return;
    }
    if (step.kind == StepKind::load) {
      placed.start = placed.time.start = start_load(step, cost, std::max(ready, dispatch(false)));
    } else {
      for (uint32_t i = 0; i < cost.steps; ++i) {
        placed.start = start_compute(cost, step.results > 0, std::max(ready, dispatch(true)));
        if (i == 0) placed.time.start = placed.start;
        ++calendar_[placed.start].freed_entries;
        ready = placed.start + forwarding(cost, cost);
      }
    }
    placed.released = placed.time.end = placed.start + cost.latency;
    end_ = std::max(end_, placed.released);
    if (placed.readers_left == 0) release(number);
    note_reads(step, placed.start);
  }

  void obey(LoopMark mark) {
    if (mark == LoopMark::none) return;
    if (dispatched_in_cycle_ > 0) next_cycle();
    if (mark != LoopMark::entry) return;
    for (uint32_t i = 0; i < unit_.loop_start_cycles; ++i) next_cycle();
  }

  uint32_t sources_ready(const Step& step, const OperationCost& cost) const {
    uint32_t ready = 0;
    for (size_t i = 0; i < step.sources.size(); ++i) {
      if (step.sources[i] == 0) continue;
      const Placed& producer = placed_[step.sources[i]];
      const bool carried = i == kCarrySource && step.kind != StepKind::compute;
      ready = std::max(ready, producer.start + (carried ? producer.cost->interval : forwarding(*producer.cost, cost)));
    }
    return ready;
  }

  // From the producer's start to the earliest start of the consumer.
  uint32_t forwarding(const OperationCost& producer, const OperationCost& consumer) const {
    const auto ending = [&](uint32_t early) {
      return std::max(producer.latency, early + unit_.least_forward_cycles) - early;
    };
    if (producer.unit == Unit::load) return ending(unit_.load_forward_cycles);
    if (consumer.unit == Unit::store || consumer.unit == Unit::load) return ending(unit_.store_forward_cycles);
    if (producer.unit == Unit::special || consumer.unit == Unit::special) return ending(unit_.special_forward_cycles);
    return ending(unit_.compute_forward_cycles) + (producer.unit != consumer.unit ? unit_.unit_switch_cycles : 0);
  }

  void note_reads(const Step& reader, uint32_t cycle) {
    for (const StepNumber source : reader.sources) {
      if (source == 0) continue;
      Placed& producer = placed_[source];
      producer.released = std::max(producer.released, cycle + unit_.release_cycles);
      if (--producer.readers_left == 0) release(source);
    }
  }

  void release(StepNumber producer) {
    const uint32_t count = program_[producer - 1].results,
                   cycle = std::max(placed_[producer].released, calendar_.now());
    calendar_.reach(cycle);
    calendar_[cycle].freed_registers += count;
    registers_due_ += count;
  }

  uint32_t dispatch(bool queued) {
    if (dispatched_in_cycle_ == unit_.dispatch_width) next_cycle();
    while (queued && free_entries_ == 0) next_cycle();
    free_entries_ -= queued ? 1 : 0;
    ++dispatched_in_cycle_;
    ++instructions_;
    return calendar_.now();
  }

  void next_cycle() {
    if (next_store_ < stores_.size()) serve_store();
    const Slot& slot = calendar_[calendar_.now()];
    free_entries_ += slot.freed_entries;
    free_registers_ += slot.freed_registers;
    registers_due_ -= slot.freed_registers;
    dispatched_in_cycle_ = 0;
    calendar_.turn();
  }

  uint32_t start_compute(const OperationCost& cost, bool gives_vector, uint32_t ready) {
    const auto unit = static_cast<uint8_t>(1U << static_cast<uint32_t>(cost.unit));
    for (uint32_t cycle = ready;; ++cycle) {
      calendar_.reach(cycle + cost.latency + cost.interval);
      Slot &first = calendar_[cycle], &last = calendar_[cycle + cost.latency];
      const uint32_t taken = first.started_ports | (gives_vector ? last.finishing_ports : 0);
      // The last port first, to leave the first to those that can use no other.
      for (uint32_t port = cost.first_port_only ? 1 : unit_.ports; port-- > 0;) {
        bool busy = (taken >> port & 1) != 0 || first.in_flight[port] >= unit_.port_depth;
        for (uint32_t i = 0; i < cost.interval && !busy; ++i)
          busy = (calendar_[cycle + i].busy_units[port] & unit) != 0;
        if (busy) continue;
        for (uint32_t i = 1; i + 1 < cost.latency; ++i) ++calendar_[cycle + i].in_flight[port];
        first.started_ports |= 1U << port;
        if (gives_vector) last.finishing_ports |= 1U << port;
        for (uint32_t i = 0; i < cost.interval; ++i) calendar_[cycle + i].busy_units[port] |= unit;
        return cycle;
      }
    }
  }

  static uint32_t bank_cycles(const Step& step, const OperationCost& cost) {
    return std::max<uint32_t>(cost.interval, step.banks.cycles);
  }

  // Loads start in order.
  uint32_t start_load(const Step& step, const OperationCost& cost, uint32_t ready) {
    const uint32_t length = bank_cycles(step, cost), bank = 1U << step.banks.bank;
    uint32_t cycle = std::max(ready, loads_from_);
    for (;; ++cycle) {
      calendar_.reach(cycle + length);
      const Slot& slot = calendar_[cycle];
      if (slot.loads < unit_.ub_ports && (slot.loading_banks & bank) == 0) break;
    }
    for (uint32_t i = 0; i < length; ++i) {
      ++calendar_[cycle + i].loads;
      calendar_[cycle + i].loading_banks |= bank;
    }
    loads_from_ = cycle;
    conflicts_ += length - cost.interval;
    loads_done_ = std::max(loads_done_, cycle + length - 1 + cost.latency);
    return cycle + length - cost.interval;
  }

  // Gives the present cycle to the oldest store, if the loads have left it a port and its bank.
  void serve_store() {
    const auto [number, ready] = stores_[next_store_];
    const Step& step = program_[number - 1];
    const uint32_t now = calendar_.now();
    if (ready > now) return;
    const Slot& slot = calendar_[now];
    if (slot.loads >= unit_.ub_ports || (slot.loading_banks >> step.banks.bank & 1) != 0) return;
    const OperationCost& cost = costs_[step.cost];
    if (++store_progress_ < bank_cycles(step, cost)) return;
    placed_[number].time = {now + 1 - store_progress_, now + cost.latency};
    conflicts_ += std::exchange(store_progress_, 0) - cost.interval;
    stores_done_ = std::max(stores_done_, now + cost.latency);
    end_ = std::max(end_, stores_done_);
    ++calendar_[now].freed_entries;
    ++next_store_;
    note_reads(step, now);
  }

  void finish_stores() {
    while (next_store_ < stores_.size()) next_cycle();
  }

  void place_barrier(uint16_t bits, StepTime& time) {
    time.start = dispatch(false);
    const bool after_loads = (bits & kBarrierAfterLoads) != 0;
    uint32_t release = time.start + (after_loads ? unit_.load_barrier_cycles : unit_.store_barrier_cycles);
    if (after_loads) release = std::max(release, loads_done_);
    if ((bits & kBarrierAfterStores) != 0) {
      finish_stores();
      release = std::max(release, stores_done_);
    }
    if ((bits & kBarrierHoldsLoads) != 0) loads_from_ = std::max(loads_from_, release);
    if ((bits & kBarrierHoldsStores) != 0) stores_from_ = std::max(stores_from_, release);
    time.end = release;
  }

  const config::VectorUnit& unit_;
  const OperationCost* costs_;
  const RegisterProgram& program_;
  std::vector<LoopMark> marks_;
  std::vector<Placed> placed_;
  std::vector<Store> stores_;
  size_t next_store_ = 0;
  Calendar calendar_;
  uint32_t free_entries_;
  int64_t free_registers_;
  uint32_t registers_due_ = 0, dispatched_in_cycle_ = 0, store_progress_ = 0;
  uint32_t loads_from_ = 0, stores_from_ = 0, loads_done_ = 0, stores_done_ = 0;
  uint32_t end_ = 0, conflicts_ = 0, instructions_ = 0;
  uint64_t assumed_rows_ = 0;
};

}  // namespace

VectorTime schedule(const config::Chip& chip, const RegisterProgram& program) { return Engine(chip, program).run(); }

std::vector<StepTime> step_times(const config::Chip& chip, const RegisterProgram& program) {
  Engine engine(chip, program);
  engine.run();
  return engine.step_times();
}

}  // namespace aivsim::timing
