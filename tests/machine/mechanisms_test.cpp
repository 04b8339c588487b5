// The memory system and the 950's engine, a mechanism at a time. Each test sets the numbers that it derives times from.
#include "tests/support/raw.h"

namespace aivsim::test::raw {
namespace {

using config::ChipSetting;
using events::Cycle;
using events::Executed;

Cycle length(const Executed& event) { return event.end - event.start; }
// Fractions of a cycle are rounded up along the way.
auto about(double cycles) { return Catch::Matchers::WithinAbs(cycles, 2); }

// A 1 GHz chip, so that nanoseconds are cycles, on which only links and latencies limit a copy; then the changes.
std::vector<ChipSetting> ideal_memory(std::vector<ChipSetting> changes) {
  changes.insert(changes.begin(), {{"clock_mhz", "1000"},
                                   {"memory.l2_read_ns", "100"},
                                   {"memory.hbm_read_ns", "300"},
                                   {"memory.write_ns", "50"},
                                   {"load.bytes_per_cycle", "64"},
                                   {"store.bytes_per_cycle", "32"},
                                   {"load.window_requests", "1e9"},
                                   {"memory.hbm_read_gb_per_s", "1e7"},
                                   {"memory.l2_gb_per_s", "1e7"},
                                   {"memory.hbm_busy_ns", "0"},
                                   {"memory.line_read_ns", "0"},
                                   {"memory.line_write_ns", "0"},
                                   {"memory.line_bypass_ns", "0"}});
  return changes;
}

void load_bursts(const uint8_t* gm, uint32_t bursts, uint32_t bytes, int64_t pitch, bool bypass_l2 = false) {
  issue(isa::Copy{.src = reinterpret_cast<uintptr_t>(gm),
                  .burst_bytes = bytes,
                  .bursts = {bursts, bytes, pitch},
                  .bypass_l2 = bypass_l2},
        {});
}

TEST_CASE("each further window of requests takes a round trip") {
  Bench bench("910B1", ideal_memory({{"load.window_requests", "8"}}));
  const uint32_t windows = GENERATE(1U, 2U, 5U);
  const auto* x = bench.global<uint8_t>(windows * 8 * 512);
  bench.run([&] { load(0, x, windows * 8 * 512); });
  const Executed event = bench.work(Pipe::mte2).at(0);
  CHECK_THAT(length(event), about(windows * 300 + 8 * 512 / 64.0));
  CHECK(event.contention_cycles == 0);
}

TEST_CASE("on one link, streams of loads and stores add up; on two they overlap") {
  const uint32_t links = GENERATE(1U, 2U);
  Bench bench("910B1", ideal_memory({{"memory.core_links", std::to_string(links)}}));
  auto *x = bench.global<uint8_t>(16384), *y = bench.global<uint8_t>(16384);
  const auto time = [&](int tiles) {
    bench.run([&] {
      for (int tile = 0; tile < tiles; ++tile) {
        load(0, x, 16384);
        store(y, 0x10000, 16384);
        for (const auto& [from, to] : {std::pair{Pipe::mte2, Pipe::mte3}, {Pipe::mte3, Pipe::mte2}}) {
          if (tile >= 2) wait(from, to, tile % 2);
          if (tile + 2 < tiles) set(from, to, tile % 2);
        }
      }
    });
    return static_cast<double>(bench.cycles());
  };
  time(1);
  const double in = 16384 / 64.0, out = 16384 / 32.0;
  CHECK_THAT((time(200) - time(100)) / 100, Catch::Matchers::WithinRel(links == 1 ? in + out : out, 0.02));
}

TEST_CASE("short requests and misaligned bursts cost more than their bytes") {
  Bench bench("910B1", ideal_memory({{"memory.hbm_read_gb_per_s", "8"},
                                     {"memory.l2_gb_per_s", "32"},
                                     {"memory.l2_least_bytes", "384"},
                                     {"memory.hbm_least_bytes", "256"},
                                     {"memory.misaligned_cost", "1.5"}}));
  const auto* x = bench.global<uint8_t>(1 << 16);
  const auto time = [&](uint32_t offset, uint32_t bytes, bool bypass_l2) {
    bench.run([&] { load_bursts(x + offset, 32, bytes, 1024, bypass_l2); });
    return length(bench.work(Pipe::mte2).at(0));
  };
  CHECK_THAT(time(0, 384, true), about(300 + 32 * 384 / 8.0));
  CHECK_THAT(time(32, 384, true), about(300 + 1.5 * 32 * 384 / 8));
  CHECK_THAT(time(0, 128, true), about(300 + 32 * 256 / 8.0));
  // Through L2 a miss fetches its whole line, which the loads past L2 have not left there.
  CHECK_THAT(time(0, 128, false), about(300 + 32 * 512 / 8.0));
  CHECK_THAT(time(128, 128, false), about(100 + 32 * 384 / 32.0));
}

TEST_CASE("cores take turns at a line, and that counts as contention") {
  Bench bench("910B1", ideal_memory({{"memory.line_write_ns", "70"}}));
  const uint32_t pitch = GENERATE(64U, 512U);
  auto* y = bench.global<uint8_t>(4 * 512);
  bench.run([&] { store(y + block() * pitch, 0, 32); }, 4);
  const Executed first = bench.work(Pipe::mte3, 0).at(0), last = bench.work(Pipe::mte3, 3).at(0);
  CHECK_THAT(length(last), about(50 + (pitch < 512 ? 3 * 70 : bench.chip().store.issue_cycles)));
  CHECK(length(last) - last.contention_cycles == length(first));
}

TEST_CASE("a hit waits behind the misses of other cores") {
  Bench bench("910B1", ideal_memory({{"memory.hbm_read_gb_per_s", "4"}}));
  const auto *warm = bench.global<uint8_t>(512), *cold = bench.global<uint8_t>(8192);
  bench.run([&] { load(0, warm, 512); });
  bench.run([&] { block() == 0 ? load(0, cold, 8192) : load(0, warm, 512); }, 2);
  CHECK_THAT(length(bench.work(Pipe::mte2, 1).at(0)), about(100 + 8192 / 4.0));
}

TEST_CASE("a busy HBM delays the end of a load, but not the start of the next") {
  Bench bench("910B1", ideal_memory({{"memory.hbm_read_gb_per_s", "128"},
                                     {"memory.hbm_busy_ns", "1600"},
                                     {"memory.hbm_busy_window_ns", "2000"}}));
  const auto* x = bench.global<uint8_t>(400 * 4096);
  bench.run([&] {
    for (uint32_t i = 0; i < 400; ++i) load(0, x + i * 4096, 4096);
  });
  const std::vector<Executed> loads = bench.work(Pipe::mte2);
  CHECK(loads.front().contention_cycles == 0);
  CHECK(loads.back().start - loads.front().start == 399 * 4096 / 64);
  // The link keeps HBM half busy.
  CHECK_THAT(loads.back().contention_cycles, about(1600 * 0.5 * 0.5 * 0.5 * 0.5));
}

TEST_CASE("launch overhead grows with the cores, and a kernel's first launch costs more") {
  Bench bench("910B1", {{"launch.base_us", "1"}, {"launch.per_core_us", "0.25"}, {"launch.cold_us", "8"}});
  bench.run([] {}, 4);
  CHECK(bench.ended().overhead_us == 1 + 4 * 0.25 + 8);
  bench.run([] {}, 100);
  CHECK(bench.ended().overhead_us == 1 + 48 * 0.25);
}

TEST_CASE("a launch names the assumed numbers that it depended on, and no others") {
  Bench bench("910B1", {{"costs.fill.origin", "assumed"}});
  const auto names = [&](const char* key) { return std::ranges::count(bench.ended().assumed, key); };
  for (const bool uses_them : {true, false, true}) {
    bench.run([&] {
      uses_them ? fill(0, 1, 4) : add(0, 0, 0, 4);
      if (uses_them) sync_all();
    });
    CHECK(names("costs.fill") == uses_them);
    CHECK(names("sync.cross_core_cycles") == uses_them);
  }
}

TEST_CASE("an A2 division meets its bank conflicts in each of its passes") {
  Bench bench("910B1", {{"costs.div.interval", "2"}, {"costs.div.passes", "3"}});
  bench.run([] { run(vector(Opcode::div, 0x10000, 0, 0x4000, 10)); });
  CHECK(bench.work(Pipe::v).at(0).occupancy_cycles == 10 * 3 * 2);
}

void transfer(Opcode opcode, isa::VectorRegister& reg, uint64_t address, Site site = Site::here()) {
  issue(isa::RegisterTransfer{.opcode = opcode, .type = ElementType::float32, .address = address, .reg = &reg},
        from(site, "transfer"));
}

void compute(Opcode opcode, isa::VectorRegister& reg, Site site = Site::here()) {
  issue(isa::RegisterVector{.operation = {opcode, ElementType::float32}, .dst = &reg, .a = &reg, .b = &reg},
        from(site, "compute"));
}

// What one more round of `body` adds to a long vector function.
template <typename Body>
double cycles_per_round(Bench& bench, const Body& body) {
  const auto time = [&](uint32_t rounds) {
    bench.run([&] {
      isa::VectorRegister a{}, b{};
      for (uint32_t round = 0; round < rounds; ++round) body(round, a, b);
    });
    return static_cast<double>(length(bench.work(Pipe::v).at(0)));
  };
  return (time(240) - time(120)) / 120;
}

TEST_CASE("an inner loop takes a cycle for each trip and its start-up on every entry") {
  Bench bench("950PR", {{"vector.loop_start_cycles", "6"}});
  const double cycles = cycles_per_round(bench, [](uint32_t /*round*/, auto& a, auto& b) {
    compute(Opcode::abs, b);
    for (uint64_t trip = 0; trip < 3; ++trip) {
      transfer(Opcode::load, a, trip * 512);
      transfer(Opcode::store, a, 0x8100 + trip * 512);
    }
  });
  CHECK(cycles == 1 + 6 + 3);
}

TEST_CASE("a helper that is called twice in a trip is not taken for a loop") {
  Bench bench("950PR", {{"vector.loop_start_cycles", "50"}});
  const double cycles = cycles_per_round(bench, [](uint32_t /*round*/, auto& a, auto& b) {
    for (auto* reg : {&a, &b}) {
      transfer(Opcode::load, *reg, 0);
      compute(Opcode::abs, *reg);
    }
    transfer(Opcode::store, a, 0x8100);
  });
  CHECK(cycles == 2);  // the two loads share a bank
}

TEST_CASE("a result reaches another unit later than its own") {
  Bench bench("950PR", {{"vector.unit_switch_cycles", "5"},
                        {"vector.compute_forward_cycles", "1"},
                        {"costs.add.latency", "7"},
                        {"costs.mul.latency", "9"}});
  const double cycles = cycles_per_round(bench, [](uint32_t /*round*/, auto& a, auto& /*b*/) {
    compute(Opcode::add, a);
    compute(Opcode::add, a);
    compute(Opcode::mul, a);
  });
  CHECK(cycles == (7 - 1) + (7 - 1 + 5) + (9 - 1 + 5));
}

TEST_CASE("a port holds only so many instructions in flight") {
  Bench bench("950PR", {{"vector.ports", "1"}, {"vector.port_depth", "2"}, {"costs.add.latency", "21"}});
  const double cycles = cycles_per_round(bench, [](uint32_t /*round*/, auto& a, auto& /*b*/) {
    a = {};
    compute(Opcode::add, a);
  });
  CHECK(cycles == (21 - 1) / 2.0);
}

TEST_CASE("the 950's scalar unit keeps out of UB while a vector function runs") {
  Bench bench("950PR");
  bench.run([] {
    put(0x20000, 1);
    fill(0, 1, 200);
    get(0x20000);
  });
  CHECK(bench.work(Pipe::s).back().start == bench.work(Pipe::v).at(0).end);
}

}  // namespace
}  // namespace aivsim::test::raw
