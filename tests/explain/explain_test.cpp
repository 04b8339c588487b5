// Small kernels with one flaw each: the advice must name its line, and the cure must give what was promised.
#include <random>

#include "sim/explain/explainer.h"
#include "sim/explain/recording.h"
#include "sim/report/summary.h"
#include "tests/support/raw.h"

namespace aivsim::test {
namespace {

using namespace raw;
using report::Advice;
using report::Cause;

class Explained : events::Listener {
 public:
  explicit Explained(const std::string& chip, const std::vector<config::ChipSetting>& settings = {})
      : bench(chip, settings, {}, this) {
    bench.stop_recording();
  }

  const report::Launch& run(isa::Callback<> kernel, uint32_t blocks = 1) {
    bench.run(kernel, blocks);
    return statistics_.launches().back();
  }

  Bench bench;

 private:
  void launch_begun(const events::LaunchBegun& event) override { tell(&Listener::launch_begun, event); }
  void executed(const events::Executed& event) override { tell(&Listener::executed, event); }
  bool wants_accesses(uint32_t core) const override { return explainer_.wants_accesses(core); }
  void accessed(const events::Accessed& event) override { tell(&Listener::accessed, event); }
  void block_ended(const events::BlockEnded& event) override { tell(&Listener::block_ended, event); }
  void launch_ended(const events::LaunchEnded& event) override { tell(&Listener::launch_ended, event); }

  template <typename Event>
  void tell(void (Listener::*hear)(const Event&), const Event& event) {
    (statistics_.*hear)(event);
    (explainer_.*hear)(event);
  }

  report::Statistics statistics_{bench.chip()};
  explain::Explainer explainer_{bench.chip(), statistics_};
};

constexpr uint32_t kDataBytes = 48 << 20;

// On a device of its own, so that L2 is cold. The kernel gets an input and an output.
template <typename Kernel>
report::Launch explained(const Kernel& kernel, uint32_t blocks = 1, const std::string& chip = "910B1",
                         const std::vector<config::ChipSetting>& settings = {}) {
  Explained device(chip, settings);
  char *in = device.bench.global<char>(kDataBytes), *out = device.bench.global<char>(kDataBytes);
  const report::Launch launch = device.run([&] { kernel(in, out); }, blocks);
  INFO(device.bench.finding_text());
  REQUIRE(std::ranges::count(device.bench.findings(), isa::Severity::error, &events::Finding::severity) == 0);
  return launch;
}

const Advice* find_advice(const report::Launch& launch, const std::string& kind) {
  const std::vector<Advice>& all = launch.explanation.value().advice;
  const auto found = std::ranges::find(all, kind, &Advice::kind);
  return found != all.end() ? &*found : nullptr;
}

// The compiler may know this file by a path from the build folder.
std::string own_line(const std::string& file, uint32_t line) {
  const std::string path = "tests/explain/explain_test.cpp";
  return file.ends_with(path) ? report::SourceText().line(path, line).value_or("") : "";
}

// Returns the advice, for its words.
Advice check_promise(const report::Launch& before, const std::string& kind, const std::string& text,
                     const report::Launch& after) {
  const Advice* advice = find_advice(before, kind);
  REQUIRE(advice != nullptr);
  CAPTURE(advice->message, advice->change, advice->gain_cycles, before.cycles, after.cycles);
  CHECK(own_line(advice->file, advice->line).find(text) != std::string::npos);
  const double gained = static_cast<double>(before.cycles) - static_cast<double>(after.cycles);
  CHECK(std::abs(static_cast<double>(advice->gain_cycles) - gained) <= 0.2 * gained);
  // Twice as many buffers may help again.
  if (kind != "double_buffer") CHECK(find_advice(after, kind) == nullptr);
  return *advice;
}

// Load, add, store, with a flag each way for each buffer.
struct Stream {
  uint32_t bytes = 1 << 20;  // of each block
  uint32_t tile = 16384, buffers = 2, adds = 1;
  uint32_t gap = 256;  // between the sources, beyond the tile
  uint32_t first_block_times = 1, misalignment = 0;
  bool drains = false, mutexes = false, bypass_l2 = false;

  void operator()(const char* in, char* out) const {
    const uint32_t tiles = bytes / tile * (block() == 0 ? first_block_times : 1);
    const uint64_t start = block() == 0 ? 0 : uint64_t{bytes} * (block() + first_block_times - 1);
    for (uint32_t n = 0; n < tiles; ++n) {
      const uint32_t buffer = n % buffers, x = buffer * (3 * tile + 512 + gap), y = x + tile + gap, z = y + tile;
      const uint64_t offset = start + uint64_t{n} * tile;
      if (n < buffers) fill(y, 1, tile / 256);
      if (mutexes) lock(Pipe::mte2, buffer);
      if (!mutexes && n >= buffers) wait(Pipe::v, Pipe::mte2, buffer);
      issue(isa::Copy{.dst = x,
                      .src = reinterpret_cast<uintptr_t>(in + offset + misalignment),
                      .burst_bytes = tile,
                      .bypass_l2 = bypass_l2},
            from(Site::here(), "load"));
      if (mutexes) unlock(Pipe::mte2, buffer), lock(Pipe::v, buffer);
      if (!mutexes) hand_over(Pipe::mte2, Pipe::v);
      if (n >= buffers) wait(Pipe::mte3, Pipe::v, buffer);
      for (uint32_t i = 0; i < adds; ++i) add(z, x, y, tile / 256);
      if (mutexes) unlock(Pipe::v, buffer);
      if (!mutexes && n + buffers < tiles) set(Pipe::v, Pipe::mte2, buffer);
      hand_over(Pipe::v, Pipe::mte3);
      store(out + offset, z, tile);
      if (n + buffers < tiles) set(Pipe::mte3, Pipe::v, buffer);
      if (drains) barrier(Pipe::all);
    }
  }
};

// Any mixture of work and synchronisation that cannot hang. It need not be free of races.
void random_kernel(uint32_t seed, char* data, bool on_950, bool meets) {
  std::mt19937 random(seed + block());
  const auto below = [&](uint32_t limit) { return static_cast<uint32_t>(random() % limit); };
  const auto any_pipe = [&] { return static_cast<Pipe>(below(isa::kPipeCount)); };
  for (uint32_t left = 20 + below(200); left > 0; --left) {
    const Pipe pipe = any_pipe(), other = any_pipe();
    const uint32_t ub = 256 * below(128);
    switch (below(9)) {
      case 0: load(ub, data + 32 * below(9999), 32 + 32 * below(600)); break;
      case 1: store(data + 32 * below(9999), ub, 32 + 32 * below(600)); break;
      case 2: add(0x10000 + ub, ub, 256 * below(128), 1 + below(60)); break;
      case 3:
        for (uint32_t n = below(60); n > 0; --n) fill(0x20000 + 2048 * n / 2, 0, 4);
        break;
      case 4: put(ub, 1); break;
      case 5: set_state(isa::StateRegister::pad_value, 0); break;
      case 6: barrier(pipe == Pipe::s || (pipe == Pipe::v && on_950) ? Pipe::all : pipe); break;
      case 7:
        if (on_950) lock(pipe, ub % 3), unlock(pipe, ub % 3);
        break;
      default:
        if (pipe != other) hand_over(pipe, other);
    }
    if (left == 10 && meets) sync_all();
  }
}

void check_totals(const report::Launch& launch) {
  const report::Explanation& explanation = launch.explanation.value();
  report::PipeBreakdowns by_lines{};
  report::Breakdown critical;
  for (const report::LineFigures& line : explanation.lines) {
    for (size_t cause = 0; cause < report::kCauseNames.size(); ++cause) {
      by_lines[index(line.pipe)].cycles[cause] += line.cycles.cycles[cause];
      by_lines[index(Pipe::s)].cycles[cause] += line.dispatch.cycles[cause];
      critical.cycles[cause] += line.critical.cycles[cause];
    }
  }
  for (uint32_t pipe = 0; pipe < isa::kPipeCount; ++pipe) {
    CHECK(explanation.pipes[pipe].total() == launch.cycles);
    for (uint32_t core = 0; core < launch.cores_used; ++core) {
      const report::Breakdown& parts = explanation.cores[core][pipe];
      // A cycle counted twice would make the idle ones wrap round, and a cycle of work left out would be idle.
      const events::Cycle idle = parts[Cause::idle], waits = parts[Cause::flag] + parts[Cause::mutex];
      REQUIRE(parts.total() == launch.cycles);
      REQUIRE(idle <= launch.cycles - launch.cores[core].pipes[pipe].busy_cycles);
      REQUIRE(idle >= launch.cycles - launch.cores[core].end);
      REQUIRE(waits <= launch.cores[core].pipes[pipe].wait_cycles);
    }
    by_lines[pipe][Cause::idle] = explanation.cores[explanation.core][pipe][Cause::idle];
    CHECK(by_lines[pipe].cycles == explanation.cores[explanation.core][pipe].cycles);
  }

  const report::CriticalPath& path = explanation.path;
  CHECK(critical.cycles == path.causes.cycles);
  CHECK(path.causes.total() == path.cycles);
  if (path.complete) CHECK(path.cycles == launch.cores[explanation.core].end);
  events::Cycle reached = launch.start;
  CHECK(std::ranges::all_of(
      path.steps, [&](const report::PathStep& step) { return std::exchange(reached, step.end) == step.start; }));
  CHECK(reached == launch.start + path.cycles);
}

TEST_CASE("the causes of every pipe's cycles, of the lines and of the critical path add up, whatever the kernel") {
  report::Breakdown seen;
  for (const bool on_950 : {false, true}) {
    Explained device(on_950 ? "950PR" : "910B1");
    char* data = device.bench.global<char>(1 << 20);
    for (uint32_t seed = 0; seed < 40; ++seed) {
      CAPTURE(on_950, seed);
      const uint32_t blocks = seed % 20 == 19 ? 70 : 1 + seed % 4;
      const report::Launch& launch = device.run([&] { random_kernel(seed * 100, data, on_950, blocks == 3); }, blocks);
      check_totals(launch);
      // Everything that a core waits for is known.
      CHECK(launch.explanation->path.causes[Cause::idle] == 0);
      for (const report::Breakdown& pipe : launch.explanation->pipes) {
        std::ranges::transform(seen.cycles, pipe.cycles, seen.cycles.begin(), std::plus());
      }
    }
  }
  CHECK(std::ranges::count(seen.cycles, 0) == 0);
}

TEST_CASE("a chain of load, add and store is its own critical path, and each wait is charged to its line and flag") {
  Explained device("910B1");
  char* data = device.bench.global<char>(1 << 16);
  const report::Launch& launch = device.run([&] {
    load(0, data, 16384);
    hand_over(Pipe::mte2, Pipe::v);
    add(0x10000, 0, 0x2000, 32);
    hand_over(Pipe::v, Pipe::mte3);
    store(data + 32768, 0x10000, 8192);
  });
  const config::Chip& chip = device.bench.chip();
  const report::Explanation& explanation = launch.explanation.value();
  const report::Breakdown& path = explanation.path.causes;
  CHECK(path[Cause::flag] == 2 * chip.sync.handover_cycles);
  CHECK(path[Cause::bank_conflict] == 32);  // the sources share their groups
  CHECK(path[Cause::drain] == chip.vector.costs.find({Opcode::add, ElementType::float32})->latency);
  CHECK(std::abs(chip.microseconds(path[Cause::memory_latency]) * 1e3 - chip.memory.hbm_read_ns -
                 chip.memory.write_ns) < 2);

  std::string chain;
  for (const report::PathStep& step : explanation.path.steps) {
    if (step.pipe != Pipe::s) chain += explanation.lines[step.line].instruction + ' ';
  }
  CHECK(chain == "load wait_flag add wait_flag store ");
  const auto wait = std::ranges::find(explanation.lines, "flag 7 from MTE2 to V", &report::LineFigures::waits_for);
  REQUIRE(wait != explanation.lines.end());
  CHECK(own_line(wait->file, wait->line) == "    hand_over(Pipe::mte2, Pipe::v);");
  CHECK(wait->cycles[Cause::flag] == explanation.pipes[index(Pipe::v)][Cause::flag]);
}

TEST_CASE("a long run has figures for all its instructions, and a critical path for the first") {
  const Stream stream{.bytes = 2 << 20, .tile = 256};
  const report::Launch launch = explained(stream);
  check_totals(launch);
  const report::Explanation& explanation = *launch.explanation;
  CHECK_FALSE(explanation.path.complete);
  CHECK(explanation.path.steps.size() < explain::kRecordedInstructions);
  CHECK(std::ranges::find(explanation.lines, "store", &report::LineFigures::instruction)->count == 8192);
  const Advice advice = check_promise(launch, "short_copy", "load", explained(Stream{.bytes = 2 << 20}));
  CHECK(advice.change.ends_with("16 KiB"));
  CHECK(advice.basis == Advice::Basis::simulated);
}

TEST_CASE("a second buffer gives what the advice says, with flags and with mutexes") {
  for (const bool mutexes : {false, true}) {
    const auto run = [&](uint32_t buffers) {
      return explained(Stream{.tile = 8192, .buffers = buffers, .adds = 24, .mutexes = mutexes}, 4,
                       mutexes ? "950PR" : "910B1");
    };
    check_promise(run(1), "double_buffer", "Pipe::mte2, buffer)", run(2));
  }
}

TEST_CASE("sources in the same groups are told the offset that parts them") {
  const Advice advice =
      check_promise(explained(Stream{.adds = 16, .gap = 0}), "bank_conflict", "add(", explained(Stream{.adds = 16}));
  CHECK(advice.change == "put 256 bytes of padding before the second source, at UB offsets 16384, 66048");
}

TEST_CASE("an even block stride is told to be odd") {
  const auto run = [](uint32_t stride) {
    return explained([=](char*, char*) {
      isa::MemoryVector spread = vector(Opcode::abs, 0x10000, 0, 0, 128);
      spread.dst = {0x10000, stride, 1};
      fill(0, 1, 128);
      for (int i = 0; i < 20; ++i) raw::run(spread);
    });
  };
  CHECK(check_promise(run(144), "bank_conflict", "spread", run(145)).change.ends_with("block stride is 145, not 144"));
}

TEST_CASE("a barrier is called needless only if nothing relies on it") {
  check_promise(explained(Stream{.drains = true}), "needless_barrier", "barrier(", explained(Stream{}));

  const auto run = [](uint32_t source_step, bool barriers) {
    return explained([=](char*, char*) {
      fill(0, 1, 1);
      barrier(Pipe::v);
      for (uint32_t n = 1; n < 200; ++n) {
        add(256 * n, source_step * (n - 1), 0, 1);
        if (barriers) barrier(Pipe::v);
      }
    });
  };
  check_promise(run(0, true), "needless_barrier", "if (barriers)", run(0, false));
  CHECK(find_advice(run(256, true), "needless_barrier") == nullptr);
}

TEST_CASE("barriers of all pipes that do the work of flags are priced as flags, and as flags with two buffers") {
  const report::Launch launch = explained([](const char* in, char* out) {
    fill(0x4100, 1, 64);
    for (uint32_t offset = 0; offset < 1 << 20; offset += 0x4000) {
      load(0, in + offset, 0x4000);
      barrier(Pipe::all);
      add(0x8100, 0, 0x4100, 64);
      barrier(Pipe::all);
      store(out + offset, 0x8100, 0x4000);
    }
  });
  CHECK(find_advice(launch, "needless_barrier") == nullptr);
  const Advice advice = check_promise(launch, "double_buffer", "barrier(", explained(Stream{}));
  CHECK(advice.change.find("flags in place of the barrier, and likewise at line") != std::string::npos);

  const report::Launch drained = explained([](const char* in, char* out) {
    fill(0x4100, 1, 64);
    for (uint32_t offset = 0; offset < 1 << 20; offset += 0x4000) {
      load(0, in + offset, 0x4000);
      hand_over(Pipe::mte2, Pipe::v);
      add(0x8100, 0, 0x4100, 64);
      hand_over(Pipe::v, Pipe::mte3);
      store(out + offset, 0x8100, 0x4000);
      barrier(Pipe::all);
    }
  });
  check_promise(drained, "wide_barrier", "barrier(", explained(Stream{.buffers = 1}));
}

TEST_CASE("a barrier that ends a block, or that is inside a library call, draws no advice") {
  const auto kernel = [](const char* in, char*) {
    for (uint32_t n = 0; n < 8; ++n) {
      load(4096 * n, in + 4096 * (8 * block() + n), 4096);
      issue(isa::Sync{isa::SyncKind::barrier, Pipe::mte2}, from(Site::here(), "Composite"));
    }
    barrier(Pipe::all);
  };
  const report::Launch launch = explained(kernel, 4, "910B1", {{"cores", "2"}});
  CHECK(find_advice(launch, "needless_barrier") == nullptr);
  CHECK(find_advice(launch, "wide_barrier") == nullptr);
}

TEST_CASE("a buffer is no cure where the next load needs the last store") {
  const report::Launch launch = explained([](char* data, char*) {
    for (uint32_t n = 0; n < 50; ++n) {
      load(0, data + 4096 * n, 4096);
      hand_over(Pipe::mte2, Pipe::mte3);
      store(data + 4096 * (n + 1), 0, 4096);
      hand_over(Pipe::mte3, Pipe::mte2);
    }
  });
  CHECK(find_advice(launch, "double_buffer") == nullptr);
}

TEST_CASE("short and misaligned copies are told apart") {
  // The same 32 rows of 4096 bytes, in bursts of `burst` bytes from `rows` rows at a time.
  const auto run = [](uint32_t burst, uint32_t rows) {
    return explained([=](const char* in, char*) {
      for (uint32_t column = 0; column < 4096; column += burst) {
        for (uint32_t row = 0; row < 32; row += rows) {
          const auto source = reinterpret_cast<uintptr_t>(in) + row * 4096 + column;
          const isa::Copy copy{
              .dst = column * 32 + row * burst, .src = source, .burst_bytes = burst, .bursts = {rows, burst, 4096}};
          issue(copy, from(Site::here(), "load"));
        }
      }
    });
  };
  check_promise(run(512, 1), "many_copies", "load", run(512, 32));
  CHECK(check_promise(run(32, 32), "short_burst", "load", run(512, 32)).basis == Advice::Basis::bound);

  check_promise(explained(Stream{.bytes = 1 << 19, .misalignment = 32}, 48), "misaligned_copy", "load",
                explained(Stream{.bytes = 1 << 19}, 48));
}

TEST_CASE("idle and unbalanced cores are priced") {
  const Advice advice = check_promise(explained(Stream{.bytes = 3 << 20, .adds = 30}, 4), "idle_cores", "load",
                                      explained(Stream{.bytes = 1 << 18, .adds = 30}, 48));
  CHECK(advice.change.ends_with("among 48 blocks"));
  check_promise(explained(Stream{.bytes = 1 << 18, .first_block_times = 5}, 4), "unbalanced_cores", "load",
                explained(Stream{.bytes = 1 << 19}, 4));
}

TEST_CASE("the bound for a last wave of few blocks covers the starts of the blocks that go") {
  const auto run = [](uint32_t blocks) {
    return explained(Stream{.bytes = 5 * 4 * 32768 / blocks, .tile = 4096, .buffers = 1}, blocks, "910B1",
                     {{"cores", "4"}});
  };
  const report::Launch waves = run(10), even = run(4);
  const Advice advice = check_promise(waves, "unbalanced_cores", "load", even);
  CHECK(advice.gain_cycles >= waves.cycles - even.cycles);
}

TEST_CASE("a loop over elements is bounded by the time without it") {
  const auto run = [](uint32_t elements) {
    return explained([=](char*, char*) {
      for (uint32_t n = 0; n < elements; ++n) put(4 * n, 1);
    });
  };
  CHECK(check_promise(run(1000), "scalar_loop", "put(", run(0)).basis == Advice::Basis::bound);
}

TEST_CASE("at the memory roof the summary says that nothing is left, unless the traffic can be less") {
  report::Report report;
  report.launches = {explained(Stream{}, 48)};
  CHECK(report.launches[0].explanation->advice.empty());
  CHECK(report::summary_text(report, "").find("it is at the roof, and nothing is left") != std::string::npos);

  const auto run = [](bool bypass) {
    return explained(Stream{.bypass_l2 = bypass}, 48, "910B1", {{"memory.l2_bytes", "54525952"}});
  };
  report.launches = {run(false)};
  check_promise(report.launches[0], "bypass_l2", "load", run(true));
  const std::string summary = report::summary_text(report, "");
  CHECK(summary.find("nothing is left") == std::string::npos);
  CHECK(summary.find("SetL2CacheHint") != std::string::npos);
}

}  // namespace
}  // namespace aivsim::test
