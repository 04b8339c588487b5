#include "sim/report/trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace aivsim::report {
namespace {

using events::Activity;

// The order of a core's tracks: after each pipe's work come the vector unit's parts, loads first and stores last, and
// then its waits.
constexpr int kRanksPerPipe = 5;
int unit_rank(std::string_view unit) { return unit == "load" ? 1 : unit == "store" ? 3 : 2; }

uint64_t arrow(events::InstructionId producer, uint32_t consumer_pipe) {
  return producer * isa::kPipeCount + consumer_pipe;
}

// Sets of pipes have a bit for each.
uint32_t other_pipes(uint32_t pipe) { return ((1U << isa::kPipeCount) - 1) & ~(1U << pipe); }

// Those whose work may follow this release.
uint32_t released_pipes(const events::Executed& release) {
  const uint32_t others = other_pipes(isa::index(release.pipe));
  return release.sync.kind == isa::SyncKind::set_flag ? others & (1U << isa::index(release.sync.target)) : others;
}

// A barrier of all pipes, or a meeting with other cores, puts each pipe's next work after every other's last.
bool orders_all_pipes(const events::Executed& event) {
  if (event.pipe != isa::Pipe::s) return false;
  return event.activity == Activity::barrier ||
         (event.activity == Activity::acquire && event.sync.kind >= isa::SyncKind::sync_all);
}

// The scalar unit's bookkeeping and the other pipes' waits outnumber the work many times, and arrows show the waits.
bool is_shown_by_default(const events::Executed& event) {
  const bool starts_block = event.instructions == 0;
  if (event.activity == Activity::work) return event.pipe != isa::Pipe::s || event.bytes != 0 || starts_block;
  const bool waits = event.activity == Activity::acquire || event.activity == Activity::barrier;
  return waits && event.pipe == isa::Pipe::s && event.end > event.start;
}

}  // namespace

Trace::Trace(const config::Chip& chip, const events::Findings& findings, const FindingPolicy& policy,
             const std::vector<Launch>& launches, TraceOptions options, TraceWriter::Sink sink)
    : findings_(findings),
      policy_(policy),
      ns_per_cycle_(chip.microseconds(1) * 1e3),
      launches_(launches),
      options_(std::move(options)),
      writer_((options_.format == TraceFormat::perfetto ? perfetto_writer : chrome_writer)(std::move(sink))),
      chip_track_(writer_->add_group(chip.name, 0, 0)),
      numbers_{writer_->intern_number_name("start_cycle"),
               writer_->intern_number_name("cycles"),
               writer_->intern_number_name("bytes"),
               writer_->intern_number_name("instructions"),
               writer_->intern_number_name("bank_conflict_cycles"),
               writer_->intern_number_name("contention_cycles"),
               writer_->intern_number_name("block"),
               writer_->intern_number_name("blocks"),
               writer_->intern_number_name("first_item"),
               writer_->intern_number_name("items"),
               writer_->intern_number_name("core")},
      launch_lanes_{"Launches", chip_track_, kLaunchRank},
      path_lanes_{"Critical path", chip_track_, kPathRank} {}

// Each edge is rounded down by itself, so slices that touch in cycles never overlap in nanoseconds.
uint64_t Trace::ns(Cycle cycle) const {
  return static_cast<int64_t>(static_cast<double>(static_cast<int64_t>(cycle)) * ns_per_cycle_);
}

bool Trace::shows(Cycle start, Cycle end) {
  if (figures_.cut_at || !options_.window.meets(start, end)) return false;
  if (options_.limit_bytes != 0 && writer_->bytes() >= options_.limit_bytes) figures_.cut_at = start;
  return !figures_.cut_at;
}

Trace::Core& Trace::core(uint32_t index) {
  while (cores_.size() <= index) {
    const int number = static_cast<int>(cores_.size());
    Core& added = *cores_.emplace_back(std::make_unique<Core>());
    if (!options_.selects(number)) continue;
    added.group = writer_->add_group(fmt::format("Core {}", number), chip_track_, kCoreRank + number);
    added.blocks = {"Blocks", added.group, 0};
    int rank = 1;
    for (const isa::Pipe pipe : kPipesInDataOrder) {
      added.pipes[isa::index(pipe)].work = {name(pipe), added.group, rank};
      rank += kRanksPerPipe;
      added.pipes[isa::index(pipe)].waits = {fmt::format("{} sync", name(pipe)), added.group, rank - 1};
    }
  }
  return *cores_[index];
}

void Trace::begin(Slice& slice, Lanes& lanes, Cycle start, Cycle end) {
  slice.start_ns = ns(start);
  slice.end_ns = ns(end);
  auto lane =
      std::ranges::find_if(lanes.lanes, [&](const Lanes::Lane& each) { return each.free_ns <= slice.start_ns; });
  if (lane == lanes.lanes.end())
    lane = lanes.lanes.insert(lane, {writer_->add_track(lanes.name, lanes.parent, lanes.rank)});
  lane->free_ns = slice.end_ns;
  slice.track = lane->track;
  slice.number_count = slice.flows_in_count = slice.flows_out_count = 0;
  slice.add(numbers_.start, start);
  slice.add(numbers_.cycles, end - start);
}

void Trace::write(const Slice& slice) {
  writer_->write(slice);
  ++figures_.slices;
  figures_.end_ns = std::max(figures_.end_ns, slice.end_ns);
}

void Trace::write(const Instant& instant) {
  writer_->write(instant);
  ++figures_.slices;
  figures_.end_ns = std::max(figures_.end_ns, instant.ns);
}

void Trace::label(Slice& slice, const char* name, const isa::Origin& origin) {
  const size_t hash = reinterpret_cast<uintptr_t>(name) + reinterpret_cast<uintptr_t>(origin.file) + origin.line * 37;
  Label& known = recent_labels_[hash % recent_labels_.size()];
  if (known.name != name || known.file != origin.file || known.call != origin.call || known.line != origin.line) {
    known = {name,        origin.file,      origin.call,
             origin.line, slice_name(name), position(origin.file, origin.line, origin.call)};
  }
  slice.name = known.name_id;
  slice.position = known.position_id;
}

InternedId Trace::slice_name(const std::string& name) {
  InternedId& id = slice_names_[name];
  if (id == 0) id = writer_->intern_slice_name(name);
  return id;
}

InternedId Trace::position(const std::string& file, uint32_t line, const std::string& call) {
  if (file.empty()) return 0;
  InternedId& id = positions_[{file, line, call}];
  if (id == 0) id = writer_->intern_position(file, line, call);
  return id;
}

void Trace::launch_begun(const events::LaunchBegun& event) {
  write_remaining_marks(event.start);
  launch_ = event;
  // A kernel's library may have been unloaded, and its literals' addresses reused.
  recent_labels_.fill({});
}

void Trace::executed(const events::Executed& event) {
  Core& owner = event.core < cores_.size() ? *cores_[event.core] : core(event.core);
  if (findings_.all().size() != findings_noticed_) notice_findings();
  if (!marks_.empty()) write_marks_of(event);
  owner.latest = std::max(owner.latest, event.end);
  if (event.activity == Activity::work && (event.pipe == isa::Pipe::mte2 || event.pipe == isa::Pipe::mte3)) {
    (event.pipe == isa::Pipe::mte2 ? loads_ : stores_)
        .add(event.start - launch_.start, event.end - launch_.start, event.bytes);
  }
  if (owner.group == 0) return;

  Pipe& pipe = owner.pipes[isa::index(event.pipe)];
  if (event.activity == Activity::release) pipe.released_to |= released_pipes(event);
  if (orders_all_pipes(event)) {
    for (uint32_t each = 0; each < isa::kPipeCount; ++each) owner.pipes[each].released_to |= other_pipes(each);
  }
  if (options_.detail != TraceDetail::all && !is_shown_by_default(event)) return;
  if (event.activity == Activity::work) {
    add_work(event, owner);
    if (!steps_.empty()) write_steps(event, owner);
  } else {
    add_wait(event, pipe);
  }
}

void Trace::add_work(const events::Executed& event, Core& owner) {
  const uint32_t own = isa::index(event.pipe);
  Pipe& pipe = owner.pipes[own];
  write_last_work(pipe);
  pipe.last_start = event.start;
  if (event.end < options_.window.first) pipe.left_out_id = event.id;
  if (!shows(event.start, event.end)) return;

  Slice& slice = pipe.last_work;
  begin(slice, pipe.work, event.start, event.end);
  label(slice, event.name, event.origin);
  if (event.bytes != 0) slice.add(numbers_.bytes, event.bytes);
  if (event.instructions > 1) slice.add(numbers_.instructions, event.instructions);
  if (event.bank_conflict_cycles != 0) slice.add(numbers_.bank_conflict, event.bank_conflict_cycles);
  if (event.contention_cycles != 0) slice.add(numbers_.contention, event.contention_cycles);
  for (uint32_t other = 0; other < isa::kPipeCount; ++other) {
    if (other != own && event.producers[other] > owner.pipes[other].left_out_id) {
      slice.flows_in[slice.flows_in_count++] = arrow(event.producers[other], own);
    }
  }
  pipe.last_work_id = event.id;
}

void Trace::write_last_work(Pipe& pipe) {
  const uint32_t consumers = std::exchange(pipe.released_to, 0);
  const events::InstructionId id = std::exchange(pipe.last_work_id, 0);
  if (id == 0) return;
  Slice& slice = pipe.last_work;
  for (uint32_t consumer = 0; consumer < isa::kPipeCount; ++consumer) {
    if ((consumers >> consumer & 1) != 0) slice.flows_out[slice.flows_out_count++] = arrow(id, consumer);
  }
  write(slice);
}

void Trace::add_wait(const events::Executed& event, Pipe& pipe) {
  if (!shows(event.start, event.end)) return;
  Slice slice;
  begin(slice, pipe.waits, event.start, event.end);
  label(slice, event.name, event.origin);
  write(slice);
}

void Trace::function_issued(const events::FunctionIssued& event) {
  const Core& owner = core(event.core);
  if (owner.group == 0 || figures_.cut_at || owner.pipes[isa::index(isa::Pipe::v)].last_start > options_.window.last)
    return;
  steps_.emplace(event.id, event.steps());
}

void Trace::write_steps(const events::Executed& function, Core& owner) {
  const auto steps = steps_.extract(function.id);
  if (!steps) return;
  // The engine runs them out of order, and a lane is filled from left to right.
  std::ranges::sort(steps.mapped(), {}, [](const events::RegisterStep& step) {
    return std::tuple(step.start, step.end, step.origin.line, std::string_view(step.name));
  });
  for (const events::RegisterStep& step : steps.mapped()) {
    const Cycle start = function.start + step.start, end = std::min(function.start + step.end, function.end);
    if (start > end || !shows(start, end)) continue;
    Lanes& lanes = owner.units[step.unit];
    if (lanes.name.empty()) {
      lanes = {fmt::format("V {}", step.unit), owner.group,
               owner.pipes[isa::index(isa::Pipe::v)].work.rank + unit_rank(step.unit)};
    }
    Slice slice;
    begin(slice, lanes, start, end);
    label(slice, step.name, step.origin);
    write(slice);
  }
}

void Trace::cpu_shard(const events::CpuShard& event) {
  if (!options_.selects(event.cpu) || !shows(event.start, event.end)) return;
  while (cpus_.size() <= event.cpu) {
    const int number = static_cast<int>(cpus_.size());
    cpus_.push_back({fmt::format("AI CPU {} (uncalibrated)", number), chip_track_, kCpuRank + number});
  }
  Slice slice;
  begin(slice, cpus_[event.cpu], event.start, event.end);
  label(slice, "shard", event.origin);
  slice.add(numbers_.first_item, event.first);
  slice.add(numbers_.items, event.last - event.first);
  write(slice);
}

void Trace::block_ended(const events::BlockEnded& event) {
  if (core(event.core).group == 0 || !shows(event.start, event.end)) return;
  Slice slice;
  begin(slice, core(event.core).blocks, event.start, event.end);
  label(slice, "block", {});
  slice.add(numbers_.block, event.block);
  write(slice);
}

void Trace::launch_ended(const events::LaunchEnded& event) {
  for (const auto& each : cores_) {
    for (Pipe& pipe : each->pipes) write_last_work(pipe);
  }
  Slice slice;
  begin(slice, launch_lanes_, launch_.start, event.end);
  slice.name = slice_name(launch_.kernel);
  slice.add(numbers_.blocks, launch_.blocks);
  write(slice);
  if (!launches_.empty() && launches_.back().explanation) write_critical_path(*launches_.back().explanation);
  steps_.clear();

  if (load_track_ == 0 && launch_.processor == events::Processor::vector_cores) {
    load_track_ = writer_->add_counter_track("Load bandwidth", "GB/s", chip_track_, kLoadRank);
    store_track_ = writer_->add_counter_track("Store bandwidth", "GB/s", chip_track_, kStoreRank);
  }
  write_rates(loads_, load_track_, event.end);
  write_rates(stores_, store_track_, event.end);
  end_ = event.end;
  write_remaining_marks(end_);
}

TraceFigures Trace::finish() {
  write_remaining_marks(end_);
  write_omissions();
  writer_->finish();
  return figures_;
}

}  // namespace aivsim::report
