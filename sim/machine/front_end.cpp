#include "sim/machine/front_end.h"

#include <fmt/format.h>

namespace aivsim::machine {

using events::Explanation;
using events::FindingKind;
using events::Severity;
using isa::Pipe;

FrontEnd* FrontEnd::running_ = nullptr;

FrontEnd::FrontEnd(Environment& environment, uint32_t core, const Pipeline& pipeline)
    : environment_(environment),
      chip_(environment.chip),
      core_(core),
      pipeline_(pipeline),
      ub_(chip_.ub.bytes + chip_.ub.reserved_bytes, Mapping::Placement::below_4_gib),
      fiber_(core),
      data_cache_(chip_.scalar),
      last_id_(uint64_t{core} << 48),
      races_(chip_.generation, environment.auto_sync, environment.findings),
      sync_rules_(chip_.generation, core, environment.findings),
      taint_(ub_.data(), static_cast<uint32_t>(ub_.size()), environment.shadow_ub, environment.findings),
      function_(environment) {
  batch_.tickets.reserve(kBatchTickets + 8);
}

void FrontEnd::begin_block(uint32_t block) {
  const isa::Launch& request = environment_.launch.request;
  context_ = {chip_.generation, block, request.blocks, request.tiling_key, ub_.data(), chip_.ub.bytes};
  modes_ = {chip_.generation};
  storage_ = {ub_.data(), static_cast<uint32_t>(ub_.size())};
  data_cache_.flush_all();
  polling_.forget();
  possible_flag_writes_ = 0;
  mask_origin_ = {};
  if (std::exchange(ub_was_used_, true)) taint_.reset();
  register_taint_.end_function();
  races_.ordering().reset();
  sync_rules_.begin_block(block);
  for (auto& effects : held_) effects.clear();
  any_held_ = false;
  function_.clear();
  function_depth_ = 0;
  function_out_of_turn_.reset();
  note_origin({request.site, "launch", isa::AutoSync::excluded});
  fiber_.start([this] { run_block(); });
}

const Batch& FrontEnd::next_batch() {
  batch_.tickets.clear();
  batch_.transfers.clear();
  access_listeners_.clear();
  std::ranges::copy_if(environment_.listeners, std::back_inserter(access_listeners_),
                       [this](const events::Listener* listener) { return listener->wants_accesses(core_); });
  running_ = this;
  const std::optional<Fault> fault = FaultTrap::run([this] {
    FaultTrap::check_time();
    fiber_.resume();
  });
  running_ = nullptr;
  if (!fault) return batch_;

  environment_.launch.halted = true;
  const bool on_memory = fault->signal == SIGSEGV || fault->signal == SIGBUS;
  const GlobalBuffer* buffer = on_memory ? environment_.global_memory.find(fault->address) : nullptr;
  if (on_memory && (buffer != nullptr || ub_.reaches(fault->address))) {
    findings().add(FindingKind::bounds, Severity::error, {place(*last_origin_, Pipe::s)}, [&] {
      const auto offset = static_cast<int64_t>(
          fault->address - (buffer != nullptr ? buffer->host : reinterpret_cast<uintptr_t>(ub_.data())));
      return Explanation{fmt::format("a raw pointer reaches byte {} of {}, which has {} bytes, some time after this {}",
                                     offset, buffer != nullptr ? buffer->label : "UB",
                                     buffer != nullptr ? buffer->size : ub_.size(), last_origin_->call)};
    });
  } else {
    report_fault(on_memory && fiber_.overflowed_at(fault->address) ? "overflowed its stack" : fault->describe());
  }
  return batch_;
}

void FrontEnd::report_fault(const std::string& what) {
  findings().add(FindingKind::trap, Severity::error, {place(*last_origin_, Pipe::s)}, [&] {
    return Explanation{
        fmt::format("the kernel {} on core {}; its last instruction was this {}", what, core_, last_origin_->call)};
  });
}

void FrontEnd::run_block() {
  for (const auto& [pipe, cycles] :
       {std::pair(Pipe::v, chip_.vector.block_start_cycles), std::pair(Pipe::s, chip_.scalar.block_start_cycles)}) {
    if (cycles == 0) continue;
    add_ticket("start", begin_instruction(*last_origin_, pipe),
               {.pipe = pipe, .use = config::Use::launch, .occupancy = cycles, .instructions = 0});
  }
  try {
    (*environment_.launch.body)();
    end_block();
    return;
  } catch (const std::exception& error) {
    report_fault(fmt::format("threw an exception ({})", error.what()));
  } catch (...) {
    report_fault("threw an exception");
  }
  halt();
}

void FrontEnd::end_block() {
  if (!function_.empty()) end_function();
  if (!any_held_) sync_rules_.end_block();
  // Registers are the kernel's variables, so their values could not be put off. Said last, because the usual cause is a
  // missing set, and the deadlock tells that better.
  if (function_out_of_turn_ && !any_held_) {
    refuse(*function_out_of_turn_,
           "a vector function follows a wait whose set comes later in the program; aivsim needs the set first");
  }
  report_modes_left();
  environment_.cache_lines.end_block(core_, true);
  races_.end_segment(environment_.cross_core, core_, context_.block);
}

void FrontEnd::report_modes_left() {
  const auto warn = [&](const isa::Origin& origin, const char* state, const char* repair) {
    findings().add(FindingKind::mask, Severity::warning, {place(origin, Pipe::v)}, [&] {
      return Explanation{fmt::format("{} when the kernel ends, and stays so for the next kernel", state),
                         fmt::format("call {} before returning", repair)};
    });
  };
  // The library's mask-level calls leave the register set by design, and set it again before each use.
  const std::string_view setter = mask_origin_.call;
  if (modes_.counter_mode) {
    warn(counter_mode_origin_, "the mask is still in counter mode", "SetMaskNorm() and ResetMask()");
  } else if ((modes_.mask[0] & modes_.mask[1]) != ~uint64_t{0} &&
             (setter == "SetVectorMask" || setter == "set_vector_mask")) {
    warn(mask_origin_, "the vector mask is still partly off", "ResetMask()");
  }
  if (modes_.atomic_mode != isa::AtomicMode::none)
    warn(atomic_mode_origin_, "stores are still atomic", "SetAtomicNone()");
}

void FrontEnd::abandon_block() {
  environment_.cache_lines.end_block(core_, false);
  races_.end_segment(environment_.cross_core, core_, context_.block);
}

void FrontEnd::halt() {
  environment_.launch.halted = true;
  for (;;) fiber_.pause();
}

void FrontEnd::refuse(const isa::Origin& origin, const std::string& message) {
  findings().add(FindingKind::unsupported, Severity::error, {place(origin, Pipe::s)},
                 [&] { return Explanation{message}; });
  halt();
}

void FrontEnd::wait_for_pipeline() { fiber_.pause(); }

// An instruction that was held is past the point where a barrier or flag could be put before it; the ones that the
// compiler would have added are then taken for granted.
void FrontEnd::check_races(const checks::Touches& touches, bool held) {
  const checks::Races::Conflicts conflicts = races_.find(touches);
  if (conflicts.automatic_pipes != 0 && !held) synchronise_automatically(conflicts.automatic_pipes, touches.place);
  if (conflicts.others) races_.report(touches);
  races_.record(touches);
  for (events::Listener* listener : access_listeners_) {
    listener->accessed({touches.place.instruction, core_, context_.block, touches.place.pipe, touches.place.origin,
                        touches.accesses, touches.vector, touches.lanes, touches.bypass_l2});
  }
}

void FrontEnd::hold(Pipe pipe, std::function<bool(bool)> effect) {
  held_[index(pipe)].push_back(std::move(effect));
  any_held_ = true;
}

void FrontEnd::run_held() {
  for (bool progress = true; progress;) {
    progress = any_held_ = false;
    for (auto& effects : held_) {
      for (; !effects.empty() && effects.front()(true); progress = true) effects.pop_front();
      any_held_ |= !effects.empty();
    }
  }
  if (!any_held_) races_.ordering().all_learnt();
}

}  // namespace aivsim::machine
