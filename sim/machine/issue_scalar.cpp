// The scalar unit's own work, and the state registers.
#include <fmt/format.h>

#include "sim/machine/front_end.h"

namespace aivsim::machine {
namespace {

using config::Use;
using events::Place;
using isa::Pipe;
using isa::ScalarKind;
using isa::StateRegister;
using semantics::AccessKind;
using semantics::OperandRole;

semantics::Access access_of(const isa::ScalarAccess& instruction, uint64_t address) {
  const bool reads = instruction.kind == ScalarKind::read;
  const AccessKind writes = instruction.kind == ScalarKind::atomic ? AccessKind::atomic : AccessKind::write;
  return {{address, instruction.bytes},
          instruction.space,
          reads ? AccessKind::read : writes,
          reads ? OperandRole::a : OperandRole::dst};
}

Demand state_access(const config::Chip& chip, Pipe pipe) {
  return {.kind = TicketKind::state,
          .pipe = pipe,
          .use = Use::state,
          .dispatch_cycles = chip.scalar.state_dispatch_cycles,
          .occupancy = pipe == Pipe::v ? chip.vector.state_cycles : 0};
}

void* nowhere() {
  alignas(16) static uint8_t scratch[isa::kBlockBytes];
  std::ranges::fill(scratch, 0);
  return scratch;
}

}  // namespace

// The name and the cycles imply the rest of the demand.
[[gnu::always_inline]] inline const Form& FrontEnd::scalar_form(const char* name, const isa::Origin& origin,
                                                                const Demand& demand) {
  Forms& forms = environment_.forms;
  const Forms::Words words{address_of(name), timing::two_words(demand.occupancy, timing::packed_bytes(demand.use))};
  const Form* known = forms.find(origin, [words] { return words; });
  return known != nullptr ? *known : forms.remember(origin, words, forms.of(origin, name, Demand(demand)));
}

void FrontEnd::add_scalar_work(const char* name, Use use, const Place& place, uint32_t cycles, uint32_t bytes) {
  add_ticket(scalar_form(name, place.origin, {.use = use, .occupancy = cycles}), place.instruction, bytes);
}

// One that touches no memory.
[[gnu::always_inline]] inline void FrontEnd::issue_plain(const char* name, const isa::Origin& origin,
                                                         const Demand& demand) {
  make_room();
  const Form& form = scalar_form(name, origin, demand);
  last_origin_ = &form.origin();
  add_ticket(form, ++last_id_, 0);
}

void FrontEnd::issue(isa::ScalarWork work, const isa::Origin& origin) {
  switch (work) {
    case isa::ScalarWork::queue_call:
      return issue_plain("queue_call", origin, {.use = Use::queue_call, .occupancy = chip_.scalar.queue_call_cycles});
    case isa::ScalarWork::buffer_setup:
      return issue_plain("buffer_setup", origin,
                         {.use = Use::buffer_setup, .occupancy = chip_.scalar.buffer_setup_cycles});
    case isa::ScalarWork::tiling_read:
      return issue_plain("tiling_read", origin,
                         {.use = Use::tiling_read, .occupancy = chip_.scalar.tiling_read_cycles});
  }
}

void* FrontEnd::issue(const isa::ScalarAccess& instruction, const isa::Origin& origin) {
  if (instruction.kind >= ScalarKind::flush_line)
    return flush(instruction, begin_instruction(origin, Pipe::s)), nowhere();
  if (instruction.space == isa::MemorySpace::gm) return access_global(instruction, begin_instruction(origin, Pipe::s));
  make_room();
  const bool reads = instruction.kind == ScalarKind::read;
  const Form& form = scalar_form(
      reads ? "scalar_read" : "scalar_write", origin,
      {.use = Use::ub_access, .occupancy = reads ? chip_.scalar.ub_read_cycles : chip_.scalar.ub_write_cycles});
  last_origin_ = &form.origin();
  semantics::Access access = access_of(instruction, context_.ub_offset(instruction.address));
  const checks::Touches touches{place(form.origin(), Pipe::s, ++last_id_), {&access, 1}};
  const bool valid =
      environment_.addresses.inside_ub(access, context_.ub_offset(instruction.buffer_end), touches.place);
  if (valid) {
    check_races(touches, false);
    taint_.follow_scalar(access, touches.place);
  }
  polling_.look();
  add_ticket(form, touches.place.instruction, instruction.bytes);
  return valid ? storage_.ub + access.region.base : nowhere();
}

void FrontEnd::flush(const isa::ScalarAccess& instruction, const Place& place) {
  if (instruction.kind == ScalarKind::flush_all) {
    data_cache_.flush_all();
    environment_.cache_lines.flush_all(place);
  } else if (const GlobalBuffer* buffer = environment_.global_memory.find(instruction.address)) {
    const uint64_t address = instruction.address - buffer->host + buffer->device;
    data_cache_.flush(address);
    environment_.cache_lines.flush(address, place);
  }
  cache_was_flushed_ = true;
  add_scalar_work("flush", Use::gm_access, place, chip_.scalar.gm_hit_cycles, 0);
}

void* FrontEnd::access_global(const isa::ScalarAccess& instruction, const Place& place) {
  const bool atomic = instruction.kind == ScalarKind::atomic;
  if (atomic && chip_.generation == isa::Generation::a2) {
    refuse(place.origin, fmt::format("{} is a scalar atomic, and the {} has none", place.origin.call, chip_.name));
  }
  semantics::Access access = access_of(instruction, instruction.address);
  GlobalBuffer* buffer = locate(access, place);
  uint32_t cycles = chip_.scalar.gm_miss_cycles;
  if (buffer != nullptr) {
    const semantics::Range bytes = access.region.hull();
    polling_.look();
    keep_step(access, atomic || (access.kind == AccessKind::read && std::exchange(cache_was_flushed_, false)), place);
    const uint32_t order = access.kind == AccessKind::write ? ++environment_.global_stores : 0;
    const checks::Change change{bytes, order, order};
    check_races({.place = place, .accesses = {&access, 1}, .allocation = buffer, .change = &change}, false);
    const checks::TaintedAllocation global{*buffer, buffer->taint};
    taint_.follow_scalar(access, &global, place);
    checks::CacheLines& cache_lines = environment_.cache_lines;
    if (access.kind == AccessKind::read) cache_lines.scalar_read(*buffer, bytes, place);
    if (access.kind == AccessKind::write) {
      const std::optional<Place> store = cache_lines.is_dirty(bytes.begin)
                                             ? std::nullopt
                                             : races_.last_store(*buffer, cache_lines.line_of(bytes.begin), place);
      cache_lines.scalar_write(*buffer, bytes, place, store ? &*store : nullptr);
    }
    if (!atomic) cycles = data_cache_.access(bytes.begin);
  }
  add_scalar_work(atomic                            ? "scalar_atomic"
                  : access.kind == AccessKind::read ? "scalar_read"
                                                    : "scalar_write",
                  Use::gm_access, place, cycles, instruction.bytes);
  return buffer != nullptr ? reinterpret_cast<void*>(instruction.address) : nowhere();
}

void FrontEnd::issue(const isa::StateWrite& instruction, const isa::Origin& origin) {
  const bool of_mask = instruction.target == StateRegister::mask_mode || instruction.target == StateRegister::mask;
  issue_plain(of_mask ? "set_mask" : "set_state", origin, state_access(chip_, of_mask ? Pipe::v : Pipe::s));
  switch (instruction.target) {
    case StateRegister::mask_mode:
      modes_.counter_mode = instruction.value != 0;
      counter_mode_origin_ = *last_origin_;
      break;
    case StateRegister::mask:
      modes_.mask[0] = instruction.value;
      modes_.mask[1] = instruction.high;
      mask_origin_ = *last_origin_;
      break;
    case StateRegister::control: modes_.control = instruction.value; break;
    case StateRegister::atomic_mode:
      modes_.atomic_mode = static_cast<isa::AtomicMode>(instruction.value);
      modes_.atomic_type = static_cast<isa::ElementType>(instruction.high);
      atomic_mode_origin_ = *last_origin_;
      if (modes_.atomic_mode != isa::AtomicMode::none) require(true, {isa::Opcode::add, modes_.atomic_type}, origin);
      break;
    case StateRegister::pad_value: modes_.pad_value = instruction.value; break;
    case StateRegister::dequant_scale: modes_.dequant_scale = isa::from_bits<isa::Float16>(instruction.value); break;
    default: refuse(origin, fmt::format("{} writes a register that can only be read", origin.call));
  }
}

uint64_t FrontEnd::read_state(StateRegister source, const isa::Origin& origin) {
  issue_plain("get_state", origin, state_access(chip_, Pipe::s));
  switch (source) {
    case StateRegister::mask_mode: return modes_.counter_mode ? 1 : 0;
    case StateRegister::mask: return modes_.mask[0];
    case StateRegister::control: return modes_.control;
    case StateRegister::atomic_mode: return static_cast<uint64_t>(modes_.atomic_mode);
    case StateRegister::pad_value: return modes_.pad_value;
    case StateRegister::dequant_scale: return isa::to_bits(isa::Float16(modes_.dequant_scale));
    case StateRegister::accumulator:
      taint_.read_accumulator(place(origin, Pipe::s, last_id_));
      return storage_.accumulator;
    case StateRegister::kept_lanes: return storage_.kept_lanes;
    case StateRegister::system_counter: break;
  }
  wait_for_pipeline();
  return static_cast<uint64_t>(chip_.microseconds(pipeline_.scalar_time()) * chip_.timer_mhz);
}

}  // namespace aivsim::machine
