// Each expected time is derived from the chip's parameters.
#include <cmath>

#include "tests/support/raw.h"

namespace aivsim::test::raw {
namespace {

using events::Cycle;
using events::Executed;

const config::OperationCost& cost_of(const Bench& bench, Opcode opcode) {
  return *bench.chip().vector.costs.find({opcode, ElementType::float32});
}
Cycle length(const Executed& event) { return event.end - event.start; }

TEST_CASE("an A2 vector instruction takes its repeats at the banks' rate, then drains") {
  struct Placement {
    uint64_t a, b, dst;
    uint32_t cycles_per_repeat;
  };
  // Sources whose addresses are equal modulo 512 meet in every bank group.
  const auto [a, b, dst, cycles_per_repeat] =
      GENERATE(Placement{0, 0x10100, 0x20000, 1}, Placement{0, 0x4000, 0x10000, 2}, Placement{0, 0x10000, 0x14100, 2},
               Placement{0, 0x10100, 0x4000, 1}, Placement{0, 0x10100, 0x10100, 1});
  Bench bench("910B1");
  bench.run([=, a = a, b = b, dst = dst] { add(dst, a, b, 64); });
  const Executed event = bench.work(Pipe::v).at(0);
  CHECK(length(event) == 64 * cycles_per_repeat + cost_of(bench, Opcode::add).latency);
  CHECK(event.bank_conflict_cycles == 64 * (cycles_per_repeat - 1));
}

TEST_CASE("blocks that fall in one bank group are served one by one") {
  const auto [block_stride, cycles_per_repeat] =
      GENERATE(std::pair{16U, 8U}, std::pair{8U, 4U}, std::pair{17U, 1U}, std::pair{0U, 1U});
  Bench bench("910B1");
  isa::MemoryVector instruction = vector(Opcode::abs, 0x10000, 0, 0, 10);
  instruction.a.block_stride = block_stride;
  bench.run([&] { run(instruction); });
  CHECK(length(bench.work(Pipe::v).at(0)) == 10 * cycles_per_repeat + cost_of(bench, Opcode::abs).latency);
}

TEST_CASE("independent vector instructions overlap their drains, and a barrier stops that") {
  Bench bench("910B1", {{"sync.barrier_cycles", "3"}});
  bench.run([] {
    fill(0, 1, 40);
    fill(0x8000, 1, 40);
    barrier(Pipe::v);
    fill(0x10000, 1, 40);
  });
  const std::vector<Executed> work = bench.work(Pipe::v);
  CHECK(work.at(1).start == work[0].start + 40);
  CHECK(work.at(2).start == work[1].start + 40 + cost_of(bench, Opcode::fill).latency + 3);
}

TEST_CASE("a wait ends a hand-over after the work before its set") {
  Bench bench(GENERATE("910B1", "950PR"), {{"sync.handover_cycles", "17"}});
  auto* y = bench.global<float>(6400);
  bench.run([&] {
    fill(0, 1, 100);
    hand_over(Pipe::v, Pipe::mte3);
    store(y, 0, 25600);
  });
  const Executed producer = bench.work(Pipe::v).at(0), consumer = bench.work(Pipe::mte3).at(0);
  CHECK(consumer.start == producer.end + 17);
  CHECK(consumer.producers[index(Pipe::v)] == producer.id);
  CHECK(bench.ended().end == consumer.end);
}

TEST_CASE("a mutex hands a buffer from pipe to pipe") {
  Bench bench("950PR");
  auto* y = bench.global<float>(6400);
  bench.run([&] {
    lock(Pipe::v, 3);
    fill(0, 2, 100);
    unlock(Pipe::v, 3);
    lock(Pipe::mte3, 3);
    store(y, 0, 25600);
    unlock(Pipe::mte3, 3);
  });
  CHECK(bench.finding_text().empty());
  CHECK(y[6399] == 2);
  CHECK(bench.work(Pipe::mte3).at(0).start == bench.work(Pipe::v).at(0).end + bench.chip().sync.handover_cycles);
}

TEST_CASE("a full queue holds the scalar unit back") {
  const uint32_t depth = GENERATE(2U, 5U);
  Bench bench("910B1", {{"sync.queue_depth", std::to_string(depth)}});
  bench.run([] {
    for (uint64_t i = 0; i < 7; ++i) fill(i * 25600, 0, 100);
  });
  const std::vector<Executed> work = bench.work(Pipe::v);
  CHECK(work.at(6).dispatched == work[6 - depth].start + bench.chip().scalar.vector_dispatch_cycles);
}

TEST_CASE("a count-style call on the A2 is five instructions and resets the mask") {
  Bench bench("910B1");
  uint64_t mask_afterwards = 0;
  bench.run([&] {
    set_state(isa::StateRegister::mask, 3);
    run({.operation = {Opcode::fill, ElementType::float32}, .lanes = isa::LaneSource::count, .count = 100});
    mask_afterwards = read_state(isa::StateRegister::mask, {});
  });
  const Executed event = bench.work(Pipe::v).at(0);
  CHECK(event.instructions == 5);
  CHECK(event.dispatch_cycles ==
        bench.chip().scalar.vector_dispatch_cycles + 4 * bench.chip().scalar.state_dispatch_cycles);
  CHECK(mask_afterwards == ~uint64_t{0});
}

// A 1 GHz chip, so that nanoseconds are cycles, whose memory never runs out of bandwidth.
std::vector<config::ChipSetting> plain_memory() {
  return {{"clock_mhz", "1000"},          {"memory.l2_read_ns", "100"},    {"memory.hbm_read_ns", "300"},
          {"load.bytes_per_cycle", "64"}, {"load.window_requests", "1e9"}, {"memory.hbm_read_gb_per_s", "1e7"},
          {"memory.l2_gb_per_s", "1e7"}};
}

TEST_CASE("a load takes its latency and its bytes; L2 starts cold and stays warm between launches") {
  Bench bench("910B1", plain_memory());
  const auto* x = bench.global<uint8_t>(8192);
  const auto kernel = [&] { load(0, x, 8192); };
  bench.run(kernel);
  CHECK(length(bench.work(Pipe::mte2).at(0)) == 300 + 8192 / 64);
  CHECK(bench.ended().traffic.hbm_read_bytes == 8192);
  bench.run(kernel);
  CHECK(length(bench.work(Pipe::mte2).at(0)) == 100 + 8192 / 64);
  CHECK(bench.ended().traffic.l2_hit_bytes == 8192);
}

TEST_CASE("queued loads overlap their latencies") {
  Bench bench("910B1", plain_memory());
  const auto* x = bench.global<uint8_t>(4 * 8192);
  bench.run([&] {
    for (uint64_t i = 0; i < 4; ++i) load(i * 8192, x + i * 8192, 8192);
  });
  const std::vector<Executed> loads = bench.work(Pipe::mte2);
  CHECK(loads.at(3).end - loads[0].start == 300 + 4 * 8192 / 64);
}

TEST_CASE("L2 keeps what fits, and writes dirty lines back only to make room") {
  constexpr uint32_t kL2 = 1 << 20, kTile = 1 << 16;
  const uint32_t size = GENERATE_COPY(kL2 / 2, 2 * kL2);
  Bench bench("910B1", {{"memory.l2_bytes", std::to_string(kL2)}});
  auto* x = bench.global<uint8_t>(size);
  bench.run([&] {
    for (uint32_t offset = 0; offset < size; offset += kTile) store(x + offset, 0, kTile);
  });
  CHECK(bench.ended().traffic.hbm_write_bytes == (size > kL2 ? size - kL2 : 0));
  bench.run([&] {
    for (uint32_t offset = 0; offset < size; offset += kTile) load(0, x + offset, kTile);
  });
  CHECK(bench.ended().traffic.hbm_read_bytes == (size > kL2 ? size : 0));
}

TEST_CASE("identical cores do not stay in lockstep: one's vector work hides under another's loads") {
  constexpr uint32_t kCores = 48, kTiles = 40, kTile = 16384, kGbPerS = 400;
  Bench bench("910B1", {{"clock_mhz", "1000"}, {"memory.hbm_read_gb_per_s", std::to_string(kGbPerS)}});
  const auto* x = bench.global<uint8_t>(kCores * kTiles * kTile);
  bench.stop_recording();
  bench.run(
      [&] {
        for (uint32_t tile = 0; tile < kTiles; ++tile) {
          load(0, x + (block() * kTiles + tile) * kTile, kTile);
          hand_over(Pipe::mte2, Pipe::v);
          for (int i = 0; i < 6; ++i) add(0, 0, 0x4000, 64);  // about half of a round of loads
          hand_over(Pipe::v, Pipe::mte2);
        }
      },
      kCores);
  const double memory_alone = double{kCores} * kTiles * kTile / kGbPerS;
  CHECK(bench.cycles() >= memory_alone);
  CHECK(bench.cycles() < 1.05 * memory_alone);
}

TEST_CASE("blocks beyond the cores run in waves") {
  Bench bench("910B1", {{"cores", "4"}});
  const auto kernel = [] { fill(0, 0, 200); };
  bench.run(kernel, 4);
  const Cycle one_wave = bench.cycles();
  bench.run(kernel, 9);
  CHECK(bench.cycles() == 3 * one_wave);
}

TEST_CASE("SyncAll lets every core go when the slowest has drained") {
  Bench bench("910B1");
  bench.run(
      [] {
        fill(0, 0, 50 * (block() + 1));
        sync_all();
      },
      3);
  const Cycle slowest = bench.work(Pipe::v, 2).at(0).end;
  for (uint32_t core = 0; core < 3; ++core)
    CHECK(bench.executed(Pipe::s, core).back().end == slowest + bench.chip().sync.cross_core_cycles);
}

// `chains` registers, each put through `steps` dependent operations.
Cycle time_chains(Bench& bench, Opcode opcode, uint32_t chains, uint32_t steps) {
  bench.run([&] {
    std::vector<isa::VectorRegister> registers(chains);
    for (uint32_t step = 0; step < steps; ++step) {
      for (isa::VectorRegister& reg : registers)
        issue(isa::RegisterVector{.operation = {opcode, ElementType::float32}, .dst = &reg, .a = &reg, .b = &reg}, {});
    }
  });
  return length(bench.work(Pipe::v).at(0));
}

TEST_CASE("a vector function is bound by dependences, ports or a unit's interval") {
  Bench bench("950PR");
  const auto extra_for_100_steps = [&](Opcode opcode, uint32_t chains) {
    return time_chains(bench, opcode, chains, 200) - time_chains(bench, opcode, chains, 100);
  };
  const uint32_t ports = bench.chip().vector.ports;
  // A result is forwarded four cycles before it is complete.
  CHECK(extra_for_100_steps(Opcode::mul, 1) == 100 * (cost_of(bench, Opcode::mul).latency - 4));
  CHECK(extra_for_100_steps(Opcode::mul, 16) == 100 * 16 / ports);
  CHECK(extra_for_100_steps(Opcode::exp, 16) == 100 * 16 * cost_of(bench, Opcode::exp).interval / ports);
}

TEST_CASE("the system counter ticks at the timer's rate") {
  Bench bench("910B1");
  uint64_t ticks = 0;
  bench.run([&] {
    for (int i = 0; i < 500; ++i) put(0, 1);
    ticks = read_state(isa::StateRegister::system_counter, {});
  });
  CHECK(ticks == static_cast<uint64_t>(std::floor(bench.cycles() * 50.0 / 1850)));
}

}  // namespace
}  // namespace aivsim::test::raw
