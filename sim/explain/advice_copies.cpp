// The size, shape and alignment of copies, and their way through L2.
#include <fmt/format.h>

#include <set>
#include <utility>

#include "sim/explain/study.h"

namespace aivsim::explain {
namespace {

using semantics::Region;

// The size from which a copy gets nearly all that its engine can give.
constexpr uint64_t kLongCopyBytes = 16384;
constexpr size_t kMostTileBuffers = 8;
constexpr uint64_t kMostBursts = 4095;

// The copies that an edit has changed.
struct Edited {
  void add(const Step& step, const Region& region) {
    auto& [bytes, first] = lines.try_emplace(step.line, 0, region).first->second;
    bytes += region.bytes();
  }
  // The line that moves most, and its first copy.
  std::pair<uint32_t, Region> main() const {
    const auto most = std::ranges::max_element(lines, {}, [](const auto& entry) { return entry.second.first; });
    return {most->first, most->second.second};
  }

  std::map<uint32_t, std::pair<uint64_t, Region>> lines;
};

// Whether the loop takes its tiles at even steps into a few buffers, so that one tile could do the work of several.
bool streams_tiles(const Study& study, const TileLoop& loop) {
  std::set<uint64_t> buffers;
  std::map<uint64_t, size_t> distances;
  for (size_t trip = 0; trip < loop.copies.size(); ++trip) {
    const Region* local = study.steps[loop.copies[trip]].region_in(isa::MemorySpace::ub);
    buffers.insert(local != nullptr ? local->base : 0);
    // One line may copy from up to three tensors in turn.
    const size_t lag = loop.copies.size() > 12 ? 6 : 1;
    const Program& program = study.unchanged().program;
    if (trip >= lag) ++distances[program[loop.copies[trip]].global.base - program[loop.copies[trip - lag]].global.base];
  }
  return buffers.size() <= kMostTileBuffers && 2 * buffers.size() <= loop.copies.size() &&
         2 * distances.size() <= loop.copies.size();
}

void advise_on_tiles(Study& study) {
  if (!study.loop() || study.launch.cores[study.explanation.core].blocks > 1) return;
  const TileLoop& loop = *study.loop();
  const uint64_t bytes = std::max<uint64_t>(study.unchanged().program[loop.copies.front()].global.bytes(), 1);
  if (2 * bytes > kLongCopyBytes || !streams_tiles(study, loop)) return;
  const uint64_t room = study.chip.ub.bytes / std::max<uint64_t>(study.ub_bytes(false), 1);
  Gain best;
  uint64_t best_factor = 0;
  for (uint64_t factor = std::bit_floor(std::min({kLongCopyBytes / bytes, room, loop.trips})); factor > 1;
       factor /= 2) {
    Trial trial = study.unchanged();
    study.resize(trial, 1, static_cast<double>(factor));
    const Gain gain = study.price(trial);
    if (best_factor != 0 && gain.cycles <= best.cycles) break;
    best = gain;
    best_factor = factor;
  }
  study.advise("short_copy", loop.line,
               fmt::format("a tile of {} is too short to pay for its latency and its instructions", size_text(bytes)),
               fmt::format("make the tile {} times as long, {}", best_factor, size_text(bytes * best_factor)), best);
}

// Copies of one burst each that follow one another at an even pitch.
void advise_on_runs_of_copies(Study& study) {
  Trial trial = study.unchanged();
  Edited edited;
  Operation* first = nullptr;
  for (size_t position = 0; position < trial.program.size(); ++position) {
    Operation& copy = trial.program[position];
    if (copy.kind != TicketKind::copy || !copy.global.dense()) {
      first = nullptr;
      continue;
    }
    const bool follows = first != nullptr && study.steps[position - 1].line == study.steps[position].line &&
                         first->global.runs() < kMostBursts && copy.global.base >= first->global.hull().end;
    const auto before = follows ? static_cast<double>(first->global.bytes()) : 0;
    if (!follows || copy.global.bytes() >= kLongCopyBytes || !extend(first->global, copy.global)) {
      first = &copy;
      continue;
    }
    const auto added = static_cast<double>(copy.global.run);
    first->hit_share = (first->hit_share * before + copy.hit_share * added) / (before + added);
    copy.removed = true;
    edited.add(study.steps[position], copy.global);
  }
  if (edited.lines.empty()) return;
  const auto [line, region] = edited.main();
  study.advise("many_copies", line, fmt::format("a loop issues copies of {} one by one", size_text(region.run)),
               "move them with one copy of many bursts", study.price(trial));
}

void advise_on_bursts(Study& study) {
  const uint64_t request = study.chip.memory.request_bytes;
  Trial trial = study.unchanged();
  Edited edited;
  const auto is_short = [&](const Operation& copy) {
    return copy.kind == TicketKind::copy && !copy.global.dense() && copy.global.run < request;
  };
  // Long bursts fetch the same lines, once.
  const report::Pipes& pipes = study.launch.pipes;
  const auto loaded = static_cast<double>(pipes[index(Pipe::mte2)].bytes * study.launch.cores_used);
  const double missed = std::min(1.0, static_cast<double>(study.launch.traffic.hbm_read_bytes) / std::max(loaded, 1.0));
  for (size_t position = 0; position < trial.program.size(); ++position) {
    Operation& copy = trial.program[position];
    if (!is_short(copy)) continue;
    edited.add(study.steps[position], copy.global);
    copy.global = {0, copy.global.bytes()};
    if (copy.pipe == Pipe::mte2) copy.hit_share = 1 - missed;
  }
  if (edited.lines.empty()) return;
  trial.ideal = true;
  if (missed == 1) trial.roof = 0;
  const auto [line, region] = edited.main();
  study.advise("short_burst", line, fmt::format("bursts of {} do not fill a request to memory", size_text(region.run)),
               fmt::format("cut tiles so that {} or more lie together in global memory", size_text(request)),
               study.price(trial));
}

void advise_on_alignment(Study& study) {
  const uint64_t request = study.chip.memory.request_bytes;
  Trial trial = study.unchanged();
  Edited edited;
  for (size_t position = 0; position < trial.program.size(); ++position) {
    Region& region = trial.program[position].global;
    const Region before = region;
    if (region.run < request) continue;
    region.base -= region.base % request;
    for (Region::Level* level : {&region.inner, &region.outer}) {
      if (level->count > 1) level->stride = (level->stride + request - 1) / request * request;
    }
    if (region != before) edited.add(study.steps[position], before);
    // What it shared with its neighbour was the line at its edge.
    if (region != before && trial.program[position].hit_share <= 0.5) trial.program[position].hit_share = 0;
  }
  if (edited.lines.empty()) return;
  trial.ideal = true;
  const auto [line, region] = edited.main();
  study.advise("misaligned_copy", line,
               region.base % request != 0
                   ? fmt::format("a burst starts {} bytes past a multiple of {} in global memory",
                                 region.base % request, request)
                   : fmt::format("the bursts are {} bytes apart in global memory", region.inner.stride),
               fmt::format("start blocks, tiles and rows at multiples of {} bytes", request), study.price(trial));
}

// Input that is read once pushes the output out of L2, and writing that back takes HBM's time.
void advise_on_l2(Study& study) {
  const report::Launch& launch = study.launch;
  const config::Memory& memory = study.chip.memory;
  const auto total = [&](Pipe pipe) { return launch.pipes[index(pipe)].bytes * launch.cores_used; };
  if (launch.traffic.hbm_write_bytes == 0 || total(Pipe::mte3) > memory.l2_bytes ||
      10 * launch.traffic.hbm_read_bytes < 9 * total(Pipe::mte2)) {
    return;
  }
  Trial trial = study.unchanged();
  Edited edited;
  for (size_t position = 0; position < trial.program.size(); ++position) {
    Operation& copy = trial.program[position];
    if (copy.kind != TicketKind::copy) continue;
    if (copy.pipe == Pipe::mte3 && copy.bypass_l2) return;
    if (copy.pipe == Pipe::mte2 && !std::exchange(copy.bypass_l2, true)) edited.add(study.steps[position], copy.global);
  }
  if (edited.lines.empty()) return;
  trial.roof = static_cast<Cycle>(static_cast<double>(launch.traffic.hbm_read_bytes) / memory.hbm_read_gb_per_s *
                                  study.chip.clock_mhz / 1e3);
  study.advise("bypass_l2", edited.main().first,
               fmt::format("input that is read once pushes {} MiB of output from L2 to HBM",
                           launch.traffic.hbm_write_bytes >> 20),
               "load past L2, with SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE) on the inputs", study.price(trial));
}

}  // namespace

void advise_on_copies(Study& study) {
  advise_on_bursts(study);
  advise_on_l2(study);
  if (study.floor() + study.least_gain() > study.launch.cycles) return;
  advise_on_tiles(study);
  advise_on_runs_of_copies(study);
  advise_on_alignment(study);
}

}  // namespace aivsim::explain
