// The race check against the brute-force oracle: on seeded instruction streams, and on the built-in kernels with their
// synchronisation taken out piece by piece.
#include <functional>
#include <map>
#include <random>

#include "kernels/catalog.h"
#include "tests/support/ordering_oracle.h"
#include "tests/support/raw.h"

namespace aivsim::test::raw {
namespace {

using events::Finding;
using events::FindingKind;
using isa::Sync;
using isa::SyncKind;
using semantics::Range;

constexpr Pipe kPipes[] = {Pipe::s, Pipe::v, Pipe::mte2, Pipe::mte3};

// Mostly well synchronised, so that a stream has few races or none, and a miss cannot hide behind another finding.
class RandomStream {
 public:
  static constexpr uint32_t kBytes = 1 << 16;

  RandomStream(uint32_t seed, isa::Generation generation, uint8_t* gm)
      : random_(seed), generation_(generation), gm_(gm) {
    const bool is_long = seed % 16 < 2;
    // Long streams reuse lines and walk through memory as loops do, so that the checker joins their accesses.
    lines_ = is_long ? 5 : 1 << 20;
    span_ = is_long ? 1024 : 8 << draw(4);
    carelessness_ = is_long ? draw(2) * 300 : 4 << draw(4);
    for (uint32_t work = is_long ? 400 : 2 + draw(14); work > 0; --work) {
      add_work(is_long && draw(8) != 0 ? work * 2 % span_ : draw(span_));
      if (draw(is_long ? 40 : 4) == 0) add_stray_sync();
    }
    while (!unfinished_.empty()) finish_flag();
  }

  const std::vector<Step>& steps() const { return steps_; }
  uint32_t line_of(size_t step) const { return static_cast<uint32_t>(step % lines_ + 1); }
  void issue_all() const {
    for (size_t i = 0; i < actions_.size(); ++i)
      actions_[i]({Site::here("stream", line_of(i)), "step", isa::AutoSync::excluded});
  }

 private:
  uint32_t draw(uint32_t bound) { return random_() % bound; }

  void add_sync(const Sync& sync) {
    steps_.push_back({sync.kind == SyncKind::wait_flag ? sync.target
                      : sync.pipe == Pipe::all         ? Pipe::s
                                                       : sync.pipe,
                      sync});
    actions_.emplace_back([sync](const isa::Origin& origin) { issue(sync, origin); });
  }

  void order(Pipe first, Pipe second) {
    const bool on_950 = generation_ == isa::Generation::a950;
    if (first == second) {
      if (first != Pipe::s && !(on_950 && first == Pipe::v)) add_sync({SyncKind::barrier, first});
    } else if (on_950 && draw(2) == 0) {
      const int64_t id = draw(3);
      for (const Pipe pipe : {first, second}) {
        add_sync({.kind = SyncKind::lock, .pipe = pipe, .id = id});
        add_sync({.kind = SyncKind::unlock, .pipe = pipe, .id = id});
      }
    } else {
      add_sync({SyncKind::set_flag, first, second, 7});
      add_sync({SyncKind::wait_flag, first, second, 7});
    }
  }

  // Half of a flag, whose other half comes later. It may be the wait that comes first.
  void add_stray_sync() {
    const Pipe first = kPipes[draw(4)], second = kPipes[draw(4)];
    if (draw(8) == 0) return add_sync({SyncKind::barrier, Pipe::all});
    if (first == second || draw(3) == 0) return order(first, second);
    if (unfinished_.size() == 3 || (!unfinished_.empty() && draw(2) == 0)) return finish_flag();
    const bool wait_first = draw(4) == 0 && lines_ > 5;
    add_sync({wait_first ? SyncKind::wait_flag : SyncKind::set_flag, first, second,
              static_cast<int64_t>(unfinished_.size())});
    unfinished_.push_back({wait_first ? SyncKind::set_flag : SyncKind::wait_flag, first, second,
                           static_cast<int64_t>(unfinished_.size())});
  }

  void finish_flag() {
    add_sync(unfinished_.back());
    unfinished_.pop_back();
  }

  void add_work(uint64_t block) {
    Step step{kPipes[draw(4)]};
    const uint64_t here = block * 32, elsewhere = uint64_t{draw(span_)} * 32;
    const auto action = step.pipe == Pipe::s   ? scalar_work(step, here)
                        : step.pipe == Pipe::v ? vector_work(step, here, elsewhere)
                                               : copy_work(step, here, draw(2) == 0 ? here : elsewhere);
    for (const Pipe pipe : kPipes) {
      const auto meets = [](const std::vector<Range>& some, const std::vector<Range>& others) {
        return !some.empty() && !others.empty() && some.front().begin < others.back().end &&
               others.front().begin < some.back().end;
      };
      const bool near = std::ranges::any_of(steps_, [&](const Step& earlier) {
        return earlier.pipe == pipe && (meets(earlier.writes, step.writes) || meets(earlier.writes, step.reads) ||
                                        meets(earlier.reads, step.writes));
      });
      if (near && (carelessness_ == 0 || draw(carelessness_) != 0)) order(pipe, step.pipe);
    }
    steps_.push_back(step);
    actions_.push_back(action);
  }

  using Action = std::function<void(const isa::Origin&)>;

  Action scalar_work(Step& step, uint64_t block) {
    const uint64_t address = block + uint64_t{draw(8)} * 4;
    const bool reads = draw(2) == 0;
    (reads ? step.reads : step.writes).push_back({address, address + 4});
    return [=](const isa::Origin& origin) {
      issue(isa::ScalarAccess{reads ? isa::ScalarKind::read : isa::ScalarKind::write, isa::MemorySpace::ub, 4, address},
            origin);
    };
  }

  Action vector_work(Step& step, uint64_t dst, uint64_t source) {
    const uint64_t mask =
        draw(2) == 0 ? (uint64_t{1} << (1 + draw(20))) - 1 : (uint64_t{1} << draw(24)) | (uint64_t{3} << draw(24));
    const isa::MemoryVector instruction{.operation = {Opcode::abs, ElementType::float32},
                                        .dst = {dst, 1 + draw(2), 1 + draw(6)},
                                        .a = {source, draw(3), draw(6)},
                                        .repeats = 1 + draw(2)};
    for (const auto& [operand, ranges] : {std::pair{instruction.a, &step.reads}, {instruction.dst, &step.writes}}) {
      for (uint64_t i = 0; i < uint64_t{instruction.repeats} * 64; ++i) {
        const uint64_t lane = i % 64, begin = operand.address +
                                              32 * (i / 64 * operand.repeat_stride + lane / 8 * operand.block_stride) +
                                              lane % 8 * 4;
        if ((mask >> lane & 1) == 0) continue;
        if (ranges->empty() || ranges->back().end != begin) ranges->push_back({begin, begin});
        ranges->back().end += 4;
      }
      std::ranges::sort(*ranges, {}, &Range::begin);
    }
    return [=](const isa::Origin& origin) {
      issue(isa::StateWrite{isa::StateRegister::mask, mask}, origin);
      issue(instruction, origin);
    };
  }

  Action copy_work(Step& step, uint64_t ub, uint64_t gm) {
    const bool loads = step.pipe == Pipe::mte2;
    const uint32_t size = draw(2) == 0 ? 64 : 1 + draw(64), bursts = 1 + draw(4) / 3 * draw(3);
    const int64_t ub_pitch = 64 + draw(2) * 32, gm_pitch = size + draw(40);
    for (uint64_t burst = 0; burst < bursts; ++burst) {
      (loads ? step.writes : step.reads)
          .push_back({ub + burst * ub_pitch, ub + burst * ub_pitch + (loads ? (size + 31) / 32 * 32 : size)});
      (loads ? step.reads : step.writes)
          .push_back({kGlobal + gm + burst * gm_pitch, kGlobal + gm + burst * gm_pitch + size});
    }
    isa::Copy copy{.dst = ub,
                   .src = reinterpret_cast<uintptr_t>(gm_ + gm),
                   .burst_bytes = size,
                   .bursts = {bursts, ub_pitch, gm_pitch}};
    if (!loads)
      copy = {.direction = isa::CopyDirection::store,
              .dst = copy.src,
              .src = ub,
              .burst_bytes = size,
              .bursts = {bursts, gm_pitch, ub_pitch}};
    return [copy](const isa::Origin& origin) { issue(copy, origin); };
  }

  std::mt19937 random_;
  isa::Generation generation_;
  uint8_t* gm_;
  uint32_t lines_, span_, carelessness_;
  std::vector<Step> steps_;
  std::vector<Action> actions_;
  std::vector<Sync> unfinished_;
};

bool has(const Bench& bench, FindingKind kind) {
  return std::ranges::any_of(bench.findings(), [&](const Finding& finding) { return finding.kind == kind; });
}

// What the checker got wrong; empty if nothing.
std::string disagreement(const Bench& bench, const RandomStream& stream, const Verdict& verdict) {
  if (has(bench, FindingKind::deadlock) != verdict.hangs)
    return verdict.hangs ? "a missed deadlock" : "a false deadlock";
  if (verdict.hangs) return "";
  std::set<std::pair<uint32_t, uint32_t>> racing;
  for (const auto& [first, second] : verdict.races)
    racing.insert(std::minmax(stream.line_of(first), stream.line_of(second)));
  std::set<uint32_t> named;
  for (const Finding& finding : bench.findings()) {
    if (finding.kind != FindingKind::race || finding.sites.size() != 2) continue;
    if (!racing.contains(std::minmax(finding.sites[0].line, finding.sites[1].line)))
      return "a false alarm: " + finding.message;
    named.insert({finding.sites[0].line, finding.sites[1].line});
  }
  // A later access of the same bytes stands for an earlier one, so a race may be named by one side only.
  for (const auto& [first, second] : racing) {
    if (!named.contains(first) && !named.contains(second))
      return "a miss at lines " + std::to_string(first) + " and " + std::to_string(second);
  }
  return "";
}

void compare_streams(uint32_t count) {
  for (const char* chip : {"910B1", "950PR"}) {
    Bench bench(chip, {{"sync.queue_depth", "4096"}});
    bench.stop_recording();
    auto* gm = bench.global<uint8_t>(RandomStream::kBytes);
    uint32_t clean = 0, racy = 0, hanging = 0;
    for (uint32_t seed = 0; seed < count / 2; ++seed) {
      const RandomStream stream(seed, bench.chip().generation, gm);
      const Verdict verdict = judge(stream.steps(), bench.chip().generation);
      bench.forget_findings();
      bench.run([&] { stream.issue_all(); });
      const std::string fault = disagreement(bench, stream, verdict);
      if (!fault.empty()) FAIL(chip << ", seed " << seed << ": " << fault);
      ++(verdict.hangs ? hanging : verdict.races.empty() ? clean : racy);
    }
    CAPTURE(chip, clean, racy, hanging);
    CHECK(std::min(clean, racy) > count / 16);
    CHECK(hanging > 0);
  }
}

TEST_CASE("the checker agrees with the oracle on seeded streams") { compare_streams(600); }

TEST_CASE("the checker agrees with the oracle on a million streams", "[.million]") { compare_streams(1'000'000); }

// A launch of one block, as the oracle takes it.
class Recording : public events::Listener {
 public:
  std::vector<Step> steps() const {
    std::vector<Step> all;
    all.reserve(by_id_.size());
    for (const auto& [id, step] : by_id_) all.push_back(step);
    return all;
  }

 private:
  void launch_begun(const events::LaunchBegun& /*event*/) override { by_id_.clear(); }
  bool wants_accesses(uint32_t /*core*/) const override { return true; }
  void accessed(const events::Accessed& event) override {
    Step& step = by_id_[event.id] = {event.pipe};
    for (const semantics::Access& access : event.accesses) {
      const uint64_t base = access.space == isa::MemorySpace::gm ? kGlobal : 0;
      access.region.for_each_run([&](Range run) {
        (access.kind == semantics::AccessKind::read ? step.reads : step.writes)
            .push_back({base + run.begin, base + run.end});
      });
    }
  }
  void executed(const events::Executed& event) override {
    if (event.activity != events::Activity::work && event.activity != events::Activity::state)
      by_id_[event.id] = {event.pipe, event.sync};
  }

  std::map<events::InstructionId, Step> by_id_;
};

// The wait of a set, or the unlock of a lock.
std::optional<size_t> partner(const std::vector<Sync>& syncs, size_t first) {
  const Sync& opening = syncs[first];
  if (opening.kind != SyncKind::set_flag && opening.kind != SyncKind::lock) return std::nullopt;
  const SyncKind closing = opening.kind == SyncKind::lock ? SyncKind::unlock : SyncKind::wait_flag;
  for (size_t i = first; i < syncs.size(); ++i) {
    if (syncs[i].kind == closing && syncs[i].pipe == opening.pipe && syncs[i].target == opening.target &&
        syncs[i].id == opening.id)
      return i;
  }
  return std::nullopt;
}

TEST_CASE("a built-in kernel without one flag, barrier or lock is reported, unless the oracle finds it redundant") {
  const char* chip = GENERATE("910B1", "950PR");
  std::vector<Sync> syncs;
  std::set<size_t> dropped;
  const runtime::DeviceOptions options{.auto_sync = false, .omit_sync = [&](const Sync& sync, const isa::Origin&) {
                                         syncs.push_back(sync);
                                         return dropped.contains(syncs.size() - 1);
                                       }};
  Recording recording;
  Bench bench(chip, {}, options, &recording);
  bench.stop_recording();
  auto *x = bench.global<uint8_t>(4096), *y = bench.global<uint8_t>(4096);
  uint32_t reported = 0, redundant = 0;
  for (const kernels::Kernel* kernel : kernels::catalog()) {
    if (kernel->name == std::string("neg_aicpu")) continue;  // it has no pipes
    for (const ElementType type : kernel->types(bench.chip().generation)) {
      const auto run_without = [&](const std::set<size_t>& positions) {
        dropped = positions;
        syncs.clear();
        bench.forget_findings();
        // Four tiles, the last a short one: each of two buffers is used twice.
        kernel->launch({type, {1900 / bytes(type)}, 1, 512, 2}, x, y);
      };
      run_without({});
      REQUIRE(bench.finding_text().empty());
      const std::vector<Sync> all = syncs;
      std::vector<std::set<size_t>> mutants;
      for (size_t i = 0; i < all.size(); ++i) {
        mutants.push_back({i});
        if (const std::optional<size_t> other = partner(all, i)) mutants.push_back({i, *other});
      }
      for (const std::set<size_t>& mutant : mutants) {
        run_without(mutant);
        ++(bench.findings().empty() ? redundant : reported);
        if (has(bench, FindingKind::flag) || has(bench, FindingKind::deadlock)) continue;
        CAPTURE(chip, kernel->name, name(type), *mutant.begin());
        const Verdict verdict = judge(recording.steps(), bench.chip().generation);
        REQUIRE(!verdict.hangs);
        REQUIRE(verdict.races.empty() == bench.findings().empty());
      }
    }
  }
  CAPTURE(reported, redundant);
  CHECK(reported > redundant);
}

}  // namespace
}  // namespace aivsim::test::raw
