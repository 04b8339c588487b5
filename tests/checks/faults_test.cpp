// Uninitialised data, addresses, state left behind, waits between cores, and kernels that crash.
#include <csignal>

#include "tests/support/raw.h"

namespace aivsim::test::raw {
namespace {

using isa::MemorySpace;
using isa::ScalarKind;
using isa::StateRegister;

bool mentions(const Bench& bench, const std::string& phrase) {
  return bench.finding_text().find(phrase) != std::string::npos;
}

void publish(void* gm, uint64_t ub, uint32_t bytes, Site site = Site::here()) {
  barrier(Pipe::all);
  store(gm, ub, bytes, site);
}

TEST_CASE("uninitialised data is reported where it reaches an output, with the line that first read it") {
  const uint32_t stored = GENERATE(256U, 512U);
  Bench bench(GENERATE("910B1", "950PR"));
  auto* y = bench.global<float>(128);
  uint32_t reading_line = 0;
  bench.run([&] {
    fill(0, 1, 1);
    add(0x1000, 0, 0, 2), reading_line = __LINE__;
    add(0x2000, 0x1000, 0x1000, 2);
    publish(y, 0x2000, stored);
  });
  REQUIRE(bench.finding_kinds() == (stored == 512 ? "error uninitialized" : ""));
  if (stored == 256) return;
  CHECK(bench.findings()[0].sites.at(0).line == reading_line);
  CHECK(bench.findings()[0].sites.at(1).line == reading_line + 2);
  CHECK((mentions(bench, "bytes 256 to 511 of test data") && mentions(bench, "UB bytes 256 to 511")));
}

TEST_CASE("garbage that a select, a mask or a later write drops stays quiet") {
  const bool kept = GENERATE(false, true);
  Bench bench("950PR");
  auto* y = bench.global<float>(64);
  bench.run([&] {
    fill(0, 1, 1);
    fill(0x1000, kept ? 0 : isa::from_bits<float>(~0U), 1);
    isa::MemoryVector choice = vector(Opcode::select, 0x2000, 0, 0x8000, 1);
    choice.bits = {0x1000};
    run(choice);
    publish(y, 0x2000, 256);
  });
  CHECK(bench.finding_kinds() == (kept ? "error uninitialized" : ""));
}

TEST_CASE("garbage passes through a compare's bits and a reduction") {
  Bench bench("910B1");
  auto* y = bench.global<float>(64);
  SECTION("bits") {
    bench.run([&] {
      fill(0, 1, 1);
      run(vector(Opcode::compare, 0x1000, 0, 0x8000, 1));
      isa::MemoryVector choice = vector(Opcode::select, 0x2000, 0, 0, 1);
      choice.bits = {0x1000};
      run(choice);
      publish(y, 0x2000, 256);
    });
  }
  SECTION("one lane of a sum") {
    bench.run([&] {
      for (uint64_t lane = 0; lane < 63; ++lane) put(lane * 4, 1);
      run(vector(Opcode::reduce_sum, 0x1000, 0, 0, 1));
      get(0x1000);
    });
    CHECK(mentions(bench, "the scalar unit"));
  }
  SECTION("a gather's offsets") {
    bench.run([&] {
      fill(0, 1, 1);
      run(vector(Opcode::gather, 0x1000, 0, 0x8000, 1));
    });
    CHECK(mentions(bench, "an address"));
  }
  CHECK(bench.finding_kinds() == "error uninitialized");
}

TEST_CASE("garbage is followed through registers, and a masked tail stays quiet") {
  const uint32_t lanes = GENERATE(8U, 24U);
  Bench bench("950PR");
  auto *x = bench.global<float>(64), *y = bench.global<float>(64);
  bench.run([&] {
    load(0, x, 32);
    barrier(Pipe::all);
    isa::VectorRegister value;
    isa::MaskRegister tail;
    const isa::Origin origin = from(Site::here(), "step");
    issue(isa::RegisterVector{.operation = {.opcode = Opcode::mask_count, .type = ElementType::uint32, .scalar = lanes},
                              .mask_dst = &tail},
          origin);
    issue(isa::RegisterTransfer{.opcode = Opcode::load, .type = ElementType::uint32, .reg = &value}, origin);
    issue(
        isa::RegisterVector{
            .operation = {Opcode::exp, ElementType::float32}, .dst = &value, .a = &value, .mask = &tail},
        origin);
    issue(isa::RegisterTransfer{.opcode = Opcode::store, .type = ElementType::uint32, .address = 0x1000, .reg = &value},
          origin);
    publish(y, 0x1000, 256);
  });
  CHECK(bench.finding_kinds() == (lanes > 8 ? "error uninitialized" : ""));
}

TEST_CASE("padding that fills up a block, and a workspace that is read back, are no outputs") {
  Bench bench("910B1");
  auto *y = bench.global<float>(8), *workspace = bench.global<float>(64);
  bench.run([&] {
    put(0, 1);
    publish(y, 0, 32);
    add(0x1000, 0, 0, 1);
    publish(workspace, 0x1000, 256);
    barrier(Pipe::all);
    load(0x2000, workspace, 256);
    get(0x2000);
  });
  CHECK(bench.finding_text().empty());
}

TEST_CASE("device memory that the host never wrote is uninitialised, and an output once the host reads it") {
  const bool zeroed = GENERATE(false, true);
  Bench bench("910B1");
  void* sums = isa::allocate_global(256, "sums", isa::HostAccess::by_copy);
  if (zeroed) isa::note_host_write(sums, 256);
  bench.run([&] {
    fill(0, 1, 1);
    set_state(StateRegister::atomic_mode, static_cast<uint64_t>(isa::AtomicMode::add),
              static_cast<uint64_t>(ElementType::float32));
    publish(sums, 0, 256);
    set_state(StateRegister::atomic_mode, 0);
  });
  CHECK(bench.findings().empty());
  isa::note_host_read(sums, 256);
  CHECK(bench.finding_kinds() == (zeroed ? "" : "error uninitialized"));
}

TEST_CASE("a store through a raw pointer initialises device memory, the zeros beside it too") {
  const bool written = GENERATE(false, true);
  Bench bench("910B1");
  auto* x = static_cast<float*>(isa::allocate_global(1024, "x", isa::HostAccess::by_copy));
  bench.run([&] {
    for (int i = 0; written && i < 256; ++i) x[i] = i < 200 ? 0 : 1;
    load(0, x, 256);
    barrier(Pipe::all);
    get(0);
  });
  CHECK(bench.finding_kinds() == (written ? "" : "error uninitialized"));
}

TEST_CASE("a store through a raw pointer initialises UB, and a block inherits nothing from the one before") {
  Bench bench("910B1", {{"cores", "1"}});
  bench.run(
      [] {
        if (block() == 0) *reinterpret_cast<float*>(isa::block_context().ub) = 2;
        get(0);
      },
      2);
  REQUIRE(bench.finding_kinds() == "error uninitialized");
  CHECK(bench.findings()[0].sites.at(0).block == 1);
}

TEST_CASE("a copy may read into an allocation's padding, but no further") {
  const uint32_t size = GENERATE(128U, 192U);
  Bench bench("910B1");
  auto* data = bench.global<uint8_t>(100);
  SECTION("load") {
    bench.run([&] { load(0, data, size); });
    CHECK(bench.finding_kinds() == (size == 128 ? "" : "error bounds"));
  }
  SECTION("store") {
    bench.run([&] { fill(0, 0, 1), publish(data, 0, size); });
    CHECK(bench.finding_kinds() == (size == 128 ? "warning bounds" : "error bounds"));
    CHECK(mentions(bench, "which has 100 bytes"));
  }
}

TEST_CASE("memory that is not the device's is never touched") {
  Bench bench("910B1");
  std::vector<float> on_host(64, 5);
  CHECK(bench.run([&] { fill(0, 0, 1), publish(on_host.data(), 0, 256); }));
  CHECK(bench.finding_kinds() == "error bounds");
  CHECK(on_host[0] == 5);
}

TEST_CASE("a write past a tensor's buffer is an error, and a tail read past it races with nothing") {
  Bench bench("910B1");
  auto* x = bench.global<float>(64);
  isa::MemoryVector instruction = vector(Opcode::abs, 0x1000, 0, 0, 2);
  SECTION("write") {
    instruction.dst.buffer_end = 0x1100;
    bench.run([&] { run(instruction); });
    CHECK(bench.finding_kinds() == "error bounds");
  }
  SECTION("read") {
    instruction.a.buffer_end = 0x120;
    bench.run([&] { load(0x120, x, 256), run(instruction); });
    CHECK(bench.finding_text().empty());
  }
}

TEST_CASE("a later repeat must not read what an earlier one wrote") {
  const auto [dst, source, kinds] =
      GENERATE(std::tuple{256U, 0U, "error race"}, std::tuple{0U, 0U, ""}, std::tuple{0U, 256U, ""});
  Bench bench("910B1");
  bench.run([dst = dst, source = source] { run(vector(Opcode::abs, dst, source, 0, 4)); });
  CHECK(bench.finding_kinds() == kinds);
}

TEST_CASE("a wait may come before its set, and the values follow the flag") {
  Bench bench(GENERATE("910B1", "950PR"));
  auto *x = bench.global(std::vector<float>(64, 3)), *y = bench.global<float>(64);
  bench.run([&] {
    wait(Pipe::v, Pipe::mte3);
    store(y, 0x1000, 256);
    wait(Pipe::mte2, Pipe::v);
    add(0x1000, 0, 0, 1);
    set(Pipe::v, Pipe::mte3);
    load(0, x, 256);
    set(Pipe::mte2, Pipe::v);
  });
  CHECK(bench.finding_text().empty());
  CHECK(y[63] == 6);
  CHECK(bench.work(Pipe::v).at(0).bytes == 256);
}

TEST_CASE("flags, mutexes and modes that are misused or left behind are reported") {
  const auto [kernel, kinds, phrase] = GENERATE(table<void (*)(), const char*, const char*>({
      {[] { set(Pipe::v, Pipe::s), set(Pipe::v, Pipe::s), wait(Pipe::v, Pipe::s); }, "error flag", "set twice"},
      {[] { set(Pipe::v, Pipe::s), set(Pipe::v, Pipe::s), wait(Pipe::v, Pipe::s), wait(Pipe::v, Pipe::s); },
       "error flag", "set twice"},
      {[] { set(Pipe::v, Pipe::s); }, "error flag", "still set"},
      {[] { set(Pipe::v, Pipe::s, 9), wait(Pipe::v, Pipe::s, 1); }, "error truncation", "keeps 1"},
      {[] { barrier(Pipe::s); }, "error flag", "no barrier on pipe S"},
      {[] { unlock(Pipe::v, 1); }, "error flag", "without being locked"},
      {[] { lock(Pipe::v, 1); }, "error flag", "still locked"},
      {[] { lock(Pipe::v, 1), unlock(Pipe::mte2, 1); }, "error flag", "while V holds it"},
      {[] { set_state(StateRegister::mask_mode, 1); }, "warning mask", "counter mode"},
      {[] { issue(isa::StateWrite{StateRegister::mask, 1}, from(Site::here(), "SetVectorMask")); }, "warning mask",
       "ResetMask"},
      {[] { wait(Pipe::v, Pipe::s); }, "error deadlock", "sets: 0, waits: 1"},
  }));
  Bench bench("950PR");
  bench.run(kernel);
  CAPTURE(bench.finding_text());
  CHECK(bench.finding_kinds() == kinds);
  CHECK(mentions(bench, phrase));
}

TEST_CASE("a wait that fills its queue before the set is issued hangs") {
  const uint32_t behind = GENERATE(3U, 4U);
  Bench bench("910B1", {{"sync.queue_depth", "4"}});
  bench.run([&] {
    wait(Pipe::mte2, Pipe::v);
    for (uint64_t i = 0; i < behind; ++i) fill(i * 256, 0, 1);
    set(Pipe::mte2, Pipe::v);
  });
  CHECK(bench.finding_kinds() == (behind == 4 ? "error deadlock" : ""));
}

TEST_CASE("blocks are ordered by SyncAll, by a counter, or by polling a flag") {
  enum Way { nothing, barrier_for_all, counter, polling };
  const Way way = GENERATE(nothing, barrier_for_all, counter, polling);
  Bench bench("910B1");
  auto *data = bench.global<float>(64), *flag = bench.global<float>(16);
  const auto flag_address = reinterpret_cast<uintptr_t>(flag);
  const auto flush = [] { issue(isa::ScalarAccess{ScalarKind::flush_all, MemorySpace::gm}, {}); };
  float seen = 0;
  bench.run(
      [&] {
        if (block() == 0) fill(0, 4, 1), publish(data, 0, 256);
        if (way == barrier_for_all) sync_all();
        if (way == counter)
          issue(isa::Sync{.kind = block() == 0 ? isa::SyncKind::signal : isa::SyncKind::await, .id = 5}, {});
        if (way == polling && block() == 0)
          barrier(Pipe::all), scalar<float>(ScalarKind::write, MemorySpace::gm, flag_address, Site::here()) = 1,
                                                                                              flush();
        if (block() == 0) return;
        while (way == polling &&
               (flush(), scalar<float>(ScalarKind::read, MemorySpace::gm, flag_address, Site::here()) == 0)) {
        }
        load(0, data, 256);
        seen = get(0);
      },
      2);
  CAPTURE(way, bench.finding_text());
  CHECK(bench.finding_kinds() == (way == nothing ? "error race" : ""));
  if (way != nothing) CHECK(seen == 4);
}

TEST_CASE("atomic stores do not race with each other, but do with a plain one") {
  const bool all_atomic = GENERATE(true, false);
  Bench bench("910B1");
  auto* sums = bench.global<float>(64);
  bench.run(
      [&] {
        fill(0, 1, 1);
        if (all_atomic || block() > 0)
          set_state(StateRegister::atomic_mode, static_cast<uint64_t>(isa::AtomicMode::add),
                    static_cast<uint64_t>(ElementType::float32));
        publish(sums, 0, 256);
        set_state(StateRegister::atomic_mode, 0);
      },
      5);
  CHECK(bench.finding_kinds() == (all_atomic ? "" : "error race"));
  if (all_atomic) CHECK(sums[9] == 5);
}

[[noreturn]] void spin() {
  for (volatile bool turning = true;;) turning = !turning;
}

TEST_CASE("a kernel that crashes or never ends is a finding at its last instruction, and the device lives on") {
  const auto [ending, kinds, phrase] = GENERATE(table<void (*)(), const char*, const char*>({
      {[] { std::abort(); }, "error trap", "aborted"},
      {[] { std::raise(SIGFPE); }, "error trap", "crashed"},
      {[] { throw std::runtime_error("out of luck"); }, "error trap", "out of luck"},
      {[] { isa::block_context().ub[196608 + 40] = 1; }, "error bounds", "byte 196648 of UB"},
      {spin, "error trap", "time limit"},
      {[] {
         for (;;) put(0, 1);
       },
       "error trap", "time limit"},
  }));
  Bench bench("910B1", {}, {.time_limit_s = 0.05});
  bench.stop_recording();
  CHECK(!bench.run(
      [ending = ending] {
        fill(0x1000, 0, 1);
        if (block() == 2) ending();
      },
      4));
  CAPTURE(bench.finding_text());
  REQUIRE(bench.finding_kinds() == kinds);
  CHECK(mentions(bench, phrase));
  CHECK(bench.findings()[0].sites.at(0).core == 2);
  CHECK(bench.run([] { fill(0, 0, 1); }, 4));
}

TEST_CASE("an operation or type that the chip lacks is refused by name") {
  Bench bench("910B1");
  CHECK(!bench.run([] { run({.operation = {Opcode::add, ElementType::bfloat16}}); }));
  CHECK(bench.finding_kinds() == "error unsupported");
  CHECK(mentions(bench, "add on bfloat16 is not available on the 910B1"));
}

}  // namespace
}  // namespace aivsim::test::raw
