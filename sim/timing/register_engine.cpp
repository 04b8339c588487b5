// The 950's out-of-order engine. Instructions are dispatched in order while the queue and the register file have room,
// and start as soon as their sources, a port and their unit allow. The oldest instruction wins a contested cycle, so
// placing them one by one in program order gives the schedule without stepping through the cycles.
#include "sim/timing/register_engine.h"

#include <algorithm>
#include <queue>

namespace aivsim::timing {
namespace {

using config::OperationCost;
using config::Unit;

constexpr uint32_t kMostPorts = 4;

// What is taken in one cycle.
struct Slot {
  std::array<uint8_t, kMostPorts> busy_units{};
  uint8_t started_ports = 0, finishing_ports = 0;
  uint8_t ub_accesses = 0, busy_banks = 0;
  bool stores = false;
};

// Something that is taken at dispatch and comes back at a known cycle.
class Pool {
 public:
  explicit Pool(uint32_t size) : size_(size) {}

  // The first cycle at which one more can be taken.
  uint32_t take() {
    if (size_ > 0 || returning_.empty()) {
      size_ -= size_ > 0 ? 1 : 0;
      return 0;
    }
    const uint32_t cycle = returning_.top();
    returning_.pop();
    return cycle;
  }
  void give_back(uint32_t cycle) { returning_.push(cycle); }

 private:
  uint32_t size_;
  std::priority_queue<uint32_t, std::vector<uint32_t>, std::greater<>> returning_;
};

class Engine {
 public:
  Engine(const config::Chip& chip, const RegisterProgram& program)
      : unit_(chip.vector),
        program_(program),
        placed_(program.size() + 1),
        queue_(unit_.queue_entries),
        registers_(unit_.physical_registers) {
    for (StepNumber number = 1; number <= program.size(); ++number) {
      placed_[number].last_reader = number;
      for (const StepNumber source : program[number - 1].sources) placed_[source].last_reader = number;
    }
  }

  VectorTime run() {
    for (StepNumber number = 1; number <= program_.size(); ++number) place(number);
    const uint32_t total = unit_.function_start_cycles + end_ + unit_.function_drain_cycles;
    const uint32_t overlap = std::min(unit_.function_overlap_cycles, total - 1);
    return {total - overlap, overlap, std::min(conflicts_, total), instructions_};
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
    uint32_t start = 0, last_read = 0;
    StepNumber last_reader = 0;
  };

  void place(StepNumber number) {
    const Step& step = program_[number - 1];
    if (step.kind == StepKind::barrier) return place_barrier(step.cost, placed_[number].time);
    const OperationCost& cost = unit_.costs.costs()[step.cost];
    Placed& placed = placed_[number];
    uint32_t ready = 0;
    for (const StepNumber source : step.sources) {
      if (source != 0) ready = std::max(ready, placed_[source].start + forwarding(*placed_[source].cost, cost));
    }
    for (uint32_t i = 0; i < step.results; ++i) dispatch_after(registers_.take());
    for (uint32_t i = 0; i < cost.steps; ++i) {
      if (step.kind != StepKind::load) dispatch_after(queue_.take());
      ready = std::max(ready, dispatch());
      placed.start = step.kind == StepKind::compute ? start_compute(cost, step.results > 0, ready)
                                                    : start_transfer(step, cost, ready);
      if (i == 0) placed.time.start = placed.start;
      if (step.kind != StepKind::load) queue_.give_back(placed.start);
      ready = placed.start + forwarding(cost, cost);
    }
    placed.cost = &cost;
    placed.last_read = placed.time.end = placed.start + cost.latency;
    end_ = std::max(end_, placed.last_read);
    for (const StepNumber source : step.sources) note_read(source, number, placed.start);
    note_read(number, number, placed.start);
  }

  void note_read(StepNumber source, StepNumber reader, uint32_t cycle) {
    constexpr uint32_t kReleaseCycles = 4;
    Placed& producer = placed_[source];
    producer.last_read = std::max(producer.last_read, cycle + kReleaseCycles);
    if (source == 0 || producer.last_reader != reader) return;
    producer.last_reader = 0;
    for (uint32_t i = 0; i < program_[source - 1].results; ++i) registers_.give_back(producer.last_read);
  }

  // From the producer's start to the earliest start of the consumer.
  uint32_t forwarding(const OperationCost& producer, const OperationCost& consumer) const {
    if (producer.unit == Unit::load) return producer.latency <= 9 ? unit_.load_forward_cycles : producer.latency - 3;
    if (producer.unit == Unit::store) return producer.interval;
    const uint32_t early = consumer.unit == Unit::store || consumer.unit == Unit::load        ? 2
                           : producer.unit == Unit::special || consumer.unit == Unit::special ? 3
                                                                                              : 4;
    return std::max(producer.latency, early + 2) - early;
  }

  void dispatch_after(uint32_t cycle) {
    if (cycle <= dispatch_cycle_) return;
    dispatch_cycle_ = cycle;
    dispatched_in_cycle_ = 0;
  }

  uint32_t dispatch() {
    if (dispatched_in_cycle_ == unit_.dispatch_width) dispatch_after(dispatch_cycle_ + 1);
    ++dispatched_in_cycle_;
    ++instructions_;
    return dispatch_cycle_;
  }

  Slot& slot(uint32_t cycle) {
    if (cycle >= slots_.size()) slots_.resize(std::max<size_t>(2 * cycle, 256));
    return slots_[cycle];
  }

  uint32_t start_compute(const OperationCost& cost, bool gives_vector, uint32_t ready) {
    const auto unit = static_cast<uint8_t>(1U << static_cast<uint32_t>(cost.unit));
    for (uint32_t cycle = ready;; ++cycle) {
      slot(cycle + cost.latency + cost.interval);
      // The last port first, to leave the first to those that can use no other.
      for (uint32_t port = cost.first_port_only ? 1 : unit_.ports; port-- > 0;) {
        const auto port_bit = static_cast<uint8_t>(1U << port);
        Slot* const first = &slots_[cycle];
        if ((first->started_ports & port_bit) != 0 ||
            (gives_vector && (first[cost.latency].finishing_ports & port_bit) != 0))
          continue;
        if (std::any_of(first, first + cost.interval, [&](const Slot& s) { return (s.busy_units[port] & unit) != 0; }))
          continue;
        first->started_ports |= port_bit;
        if (gives_vector) first[cost.latency].finishing_ports |= port_bit;
        std::for_each(first, first + cost.interval, [&](Slot& s) { s.busy_units[port] |= unit; });
        return cycle;
      }
    }
  }

  uint32_t start_transfer(const Step& step, const OperationCost& cost, uint32_t ready) {
    const bool stores = step.kind == StepKind::store;
    const uint32_t length = std::max<uint32_t>(cost.interval, step.banks.cycles);
    const auto bank = static_cast<uint8_t>(1U << step.banks.bank);
    conflicts_ += length - cost.interval;
    const auto is_taken = [&](const Slot& s) {
      return s.ub_accesses >= unit_.ub_ports || (stores && s.stores) || (s.busy_banks & bank) != 0;
    };
    uint32_t& earliest = stores ? stores_from_ : loads_from_;
    uint32_t cycle = std::max(ready, earliest);
    for (;; ++cycle) {
      slot(cycle + length);
      if (std::none_of(&slots_[cycle], &slots_[cycle + length], is_taken)) break;
    }
    std::for_each(&slots_[cycle], &slots_[cycle + length], [&](Slot& s) {
      ++s.ub_accesses;
      s.stores = s.stores || stores;
      s.busy_banks |= bank;
    });
    earliest = cycle;
    uint32_t& done = stores ? stores_done_ : loads_done_;
    done = std::max(done, cycle + length - 1 + cost.latency);
    end_ = std::max(end_, done);
    return cycle + length - cost.interval;
  }

  void place_barrier(uint16_t bits, StepTime& time) {
    uint32_t release =
        dispatch() + ((bits & kBarrierAfterLoads) != 0 ? unit_.load_barrier_cycles : unit_.store_barrier_cycles);
    if ((bits & kBarrierAfterLoads) != 0) release = std::max(release, loads_done_);
    if ((bits & kBarrierAfterStores) != 0) release = std::max(release, stores_done_);
    if ((bits & kBarrierHoldsLoads) != 0) loads_from_ = std::max(loads_from_, release);
    if ((bits & kBarrierHoldsStores) != 0) stores_from_ = std::max(stores_from_, release);
    time = {dispatch_cycle_, release};
  }

  const config::VectorUnit& unit_;
  const RegisterProgram& program_;
  std::vector<Placed> placed_;
  std::vector<Slot> slots_;
  Pool queue_, registers_;
  uint32_t dispatch_cycle_ = 0, dispatched_in_cycle_ = 0;
  uint32_t loads_from_ = 0, stores_from_ = 0, loads_done_ = 0, stores_done_ = 0;
  uint32_t end_ = 0, conflicts_ = 0, instructions_ = 0;
};

}  // namespace

VectorTime schedule(const config::Chip& chip, const RegisterProgram& program) { return Engine(chip, program).run(); }

std::vector<StepTime> step_times(const config::Chip& chip, const RegisterProgram& program) {
  Engine engine(chip, program);
  engine.run();
  return engine.step_times();
}

}  // namespace aivsim::timing
