#include "sim/report/statistics.h"

#include <algorithm>

#include "sim/report/bound.h"

namespace aivsim::report {
namespace {

constexpr uint32_t kScalar = isa::index(isa::Pipe::s);

// The cycles that [start, end) adds to a union of intervals that reaches `until`.
Cycle extend(Cycle& until, Cycle start, Cycle end) {
  const Cycle from = std::max(until, start);
  until = std::max(from, end);
  return until - from;
}

Pipes mean_pipes(const std::vector<CoreFigures>& cores) {
  Pipes means{};
  if (cores.empty()) return means;
  for (uint32_t pipe = 0; pipe < isa::kPipeCount; ++pipe) {
    for (const auto figure :
         {&PipeFigures::busy_cycles, &PipeFigures::instructions, &PipeFigures::bytes, &PipeFigures::wait_cycles,
          &PipeFigures::queue_full_cycles, &PipeFigures::bank_conflict_cycles, &PipeFigures::contention_cycles}) {
      uint64_t sum = 0;
      for (const CoreFigures& core : cores) sum += core.pipes[pipe].*figure;
      means[pipe].*figure = (sum + cores.size() / 2) / cores.size();
    }
  }
  return means;
}

}  // namespace

void Statistics::Core::add_block(Cycle start, Cycle end) {
  if (figures.blocks++ == 0) figures.start = start;
  figures.end = std::max(figures.end, end);
}

Cycle Statistics::Core::last_end() const {
  return std::max({figures.end, std::ranges::max(busy_until), std::ranges::max(held_until)});
}

void Statistics::launch_begun(const events::LaunchBegun& event) {
  running_ = event;
  cores_.assign(event.cores, {.figures = {.start = event.start, .end = event.start}});
}

void Statistics::executed(const events::Executed& event) {
  Core& core = cores_[event.core];
  const uint32_t pipe = isa::index(event.pipe);
  PipeFigures& figures = core.figures.pipes[pipe];
  figures.instructions += event.instructions;
  figures.queue_full_cycles += event.queue_full_cycles;
  core.figures.pipes[kScalar].busy_cycles += event.dispatch_cycles;
  if (event.activity == events::Activity::work) {
    figures.busy_cycles += extend(core.busy_until[pipe], event.start, event.end);
    figures.bytes += event.bytes;
    figures.bank_conflict_cycles += event.bank_conflict_cycles;
    figures.contention_cycles += event.contention_cycles;
  } else if (event.activity == events::Activity::acquire || event.activity == events::Activity::barrier) {
    // While earlier work drains, the pipe is busy rather than waiting.
    figures.wait_cycles += extend(core.held_until[pipe], std::max(event.start, core.busy_until[pipe]), event.end);
  }
}

void Statistics::cpu_shard(const events::CpuShard& event) {
  if (event.cpu >= cores_.size()) {
    cores_.resize(event.cpu + 1, {.figures = {.start = running_->start, .end = running_->start}});
  }
  Core& cpu = cores_[event.cpu];
  cpu.add_block(event.start, event.end);
  cpu.figures.pipes[kScalar].busy_cycles += extend(cpu.busy_until[kScalar], event.start, event.end);
}

void Statistics::block_ended(const events::BlockEnded& event) { cores_[event.core].add_block(event.start, event.end); }

void Statistics::launch_ended(const events::LaunchEnded& event) {
  Launch launch;
  launch.kernel = running_->kernel;
  launch.processor = running_->processor;
  launch.blocks = running_->blocks;
  launch.cores_used = static_cast<uint32_t>(cores_.size());
  launch.completed = event.completed;
  launch.start = running_->start;
  launch.cycles = event.end - launch.start;
  launch.task_us = chip_.microseconds(launch.cycles) + event.overhead_us;
  launch.traffic = event.traffic;
  launch.assumed = event.assumed;
  for (const Core& core : cores_) {
    CoreFigures& figures = launch.cores.emplace_back(core.figures);
    figures.start -= launch.start;
    figures.end = core.last_end() - launch.start;
    for (const PipeFigures& pipe : figures.pipes) launch.instructions += pipe.instructions;
  }
  launch.pipes = mean_pipes(launch.cores);
  if (launch.completed) name_bound(chip_, launch);
  if (launches_.size() >= kLaunchesInDetail) launch.cores = std::vector<CoreFigures>();
  launches_.push_back(std::move(launch));
  running_.reset();
}

std::optional<events::LaunchEnded> Statistics::missing_end() const {
  if (!running_) return std::nullopt;
  Cycle end = running_->start;
  for (const Core& core : cores_) end = std::max(end, core.last_end());
  return events::LaunchEnded{end, 0, false, {}};
}

}  // namespace aivsim::report
