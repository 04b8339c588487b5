// The machine with its shortcuts against the machine without, on loops of instructions that are nearly alike.
#include <fmt/format.h>

#include <random>
#include <set>

#include "sim/machine/plans.h"
#include "sim/runtime/device.h"
#include "tests/fuzz/random_kernel.h"
#include "tests/support/catch.h"

namespace aivsim::fuzz {
namespace {

constexpr size_t kStepBytes = 64;

// An instruction comes round again and again, and every other time one of its choices is changed, which is how a plan
// would be mistaken for another's. The choices that may end the launch come first in a step, and are changed last.
std::string looping_choices(uint32_t seed) {
  std::mt19937 random(seed);
  const auto draw = [&] {
    std::string step(kStepBytes, '\0');
    for (char& byte : step) byte = static_cast<char>(random() % 3 == 0 ? 0 : random());
    return step;
  };
  // Its choices are the line, a write of state, the mask, and then the mask's bits.
  const auto mask_write = [&](size_t same_bytes) {
    return (std::string("\0\x0c\x01\x01", 4) + std::string(same_bytes, '\x55') + draw()).substr(0, kStepBytes);
  };
  const std::string repeated = draw(), companion = draw();
  std::string all = draw();
  for (size_t place = kStepBytes; place-- > 0;) {
    std::string changed = repeated;
    changed[place] = static_cast<char>(random());
    all += repeated + changed;
    if (place % 8 == 0) all += seed % 2 == 0 ? companion : mask_write(place % 16 == 0 ? 9 : 0);
  }
  return all;
}

class Transcript final : public events::Listener {
 public:
  void executed(const events::Executed& event) override {
    lines.push_back(fmt::format("{:x} {} {} {}:{} on {}: {} {} {}, {} instructions, {} bytes, {} {} {} {}, after {:x}",
                                event.id, event.name, event.origin.call, event.origin.file, event.origin.line,
                                name(event.pipe), event.dispatched, event.start, event.end, event.instructions,
                                event.bytes, event.occupancy_cycles, event.latency_cycles, event.bank_conflict_cycles,
                                event.queue_full_cycles, fmt::join(event.producers, " ")));
  }
  bool wants_accesses(uint32_t /*core*/) const override { return true; }
  void accessed(const events::Accessed& event) override {
    for (const auto& [region, space, kind, role] : event.accesses) {
      lines.push_back(fmt::format("{:x} access {} {}: {} {} {}x{} {}x{}", event.id, static_cast<int>(space),
                                  static_cast<int>(kind), region.base, region.run, region.inner.count,
                                  region.inner.stride, region.outer.count, region.outer.stride));
    }
  }
  void launch_ended(const events::LaunchEnded& event) override {
    lines.push_back(fmt::format("end {}, assuming {}", event.end, fmt::join(event.assumed, " ")));
  }
  void note_bytes(const void* begin, size_t size) {
    lines.push_back(fmt::format("bytes {:x}", std::hash<std::string_view>()({static_cast<const char*>(begin), size})));
  }

  std::vector<std::string> lines;
};

std::vector<std::string> run(const std::string& bytes, bool shortcuts) {
  Choices choose(bytes);
  const Target& target = choose_target(choose);
  events::Findings findings;
  Transcript transcript;
  runtime::Device device(target.chip, {.auto_sync = !choose.one_in(2), .shortcuts = shortcuts}, findings,
                         {&transcript});
  // With two allocations, a wild address in one could land in the other, wherever the host had put that.
  Globals globals = allocate_globals(choose, bytes);
  device.free(reinterpret_cast<void*>(std::exchange(globals[1], globals[0])));
  for (const uint32_t blocks : {1, 2}) {
    device.launch({"loop", blocks}, [&] {
      const isa::BlockContext& context = isa::block_context();
      for (size_t i = 0; i < context.ub_bytes; ++i) context.ub[i] = bytes[i % 251];
      run_random_kernel(Choices(bytes).after(kStepBytes), target, globals, kStepBytes);
      transcript.note_bytes(context.ub, context.ub_bytes);
    });
  }
  transcript.note_bytes(reinterpret_cast<const void*>(globals[0]), kGlobalBytes);
  // Messages may hold host addresses.
  for (const events::Finding& finding : findings.all()) {
    transcript.lines.push_back(fmt::format("{} {} at {:x}, {} times", name(finding.severity), name(finding.kind),
                                           finding.sites.back().instruction, finding.count));
  }
  return transcript.lines;
}

// Random streams seldom tell these from their neighbours.
TEST_CASE("plans are told apart by the rarer fields too") {
  const isa::Origin origin;
  const semantics::Modes modes;
  std::set<machine::VectorPlans::Key> vectors;
  for (const isa::VectorOperand& bits : {isa::VectorOperand{}, {32}, {0, 2}, {0, 1, 2}, {0, 1, 8, 32}})
    CHECK(vectors.insert(machine::plan_key({.bits = bits}, origin, modes, 0)).second);
  CHECK(vectors.insert(machine::plan_key({}, origin, modes, 32)).second);

  std::set copies{machine::plan_key({}, origin, modes)};
  for (const isa::CopyLoop& loop : {isa::CopyLoop{2}, {1, 32}, {1, 0, 32}}) {
    CHECK(copies.insert(machine::plan_key({.inner = loop}, origin, modes)).second);
    CHECK(copies.insert(machine::plan_key({.outer = loop}, origin, modes)).second);
  }
  isa::Origin elsewhere;
  elsewhere.file = "other.asc";
  CHECK(copies.insert(machine::plan_key({}, elsewhere, modes)).second);
}

TEST_CASE("keeping plans and running ahead change no value, time or finding") {
  for (uint32_t seed = 0; seed < 500; ++seed) {
    const std::string bytes = looping_choices(seed);
    const std::vector<std::string> quick = run(bytes, true), plain = run(bytes, false);
    const auto [ours, theirs] = std::ranges::mismatch(quick, plain);
    INFO("seed " << seed << ": " << (ours != quick.end() ? *ours : "nothing") << " against "
                 << (theirs != plain.end() ? *theirs : "nothing"));
    REQUIRE((quick == plain));
  }
}

}  // namespace
}  // namespace aivsim::fuzz
