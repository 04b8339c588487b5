#include "tests/fuzz/random_kernel.h"

#include <algorithm>

#include "isa/core/host.h"
#include "sim/config/chip_file.h"
#include "tests/fuzz/registers.h"

namespace aivsim::fuzz {
namespace {

using isa::ElementType;
using isa::Opcode;
using isa::Pipe;
using isa::ScalarSlot;
using isa::Shape;
using isa::StateRegister;
using isa::SyncKind;

class Kernel {
 public:
  Kernel(Choices choices, const Target& target, const Globals& globals)
      : choose_(choices), target_(target), globals_(globals) {}

  void run(size_t step_bytes) {
    while (!choose_.exhausted()) {
      const Choices next_step = choose_.after(step_bytes);
      const uint32_t site = choose_.below(32);
      origin_.line = 1 + site % 8;
      origin_.call = site / 8 == 1 ? "Other" : "Random";
      origin_.file = site / 8 == 2 ? "other.asc" : "random.asc";
      origin_.auto_sync = origin_.line % 2 == 0 ? isa::AutoSync::eligible : isa::AutoSync::excluded;
      step();
      if (step_bytes > 0) choose_ = next_step;
    }
    if (in_function_) isa::close_vector_function();
  }

 private:
  bool has_registers() const { return target_.chip.generation == isa::Generation::a950; }

  void step() {
    const uint32_t kind = choose_.below(has_registers() ? 28 : 16);
    if (kind < 6) return memory_vector();
    if (kind < 9) return copy();
    if (kind < 12) return synchronise();
    if (kind < 13) return write_state();
    if (kind < 15) return scalar();
    if (kind < 16) return transpose();
    if (kind < 21) return registers_.compute(operation(), origin_);
    if (kind < 25) return registers_.transfer(origin_);
    if (kind < 26) return strided_load();
    if (kind < 27) {
      return issue(isa::MemoryBarrier{choose_.one_in(2), choose_.one_in(2), choose_.one_in(2), choose_.one_in(2)},
                   origin_);
    }
    in_function_ = !in_function_;
    in_function_ ? isa::open_vector_function(origin_) : isa::close_vector_function();
  }

  uint64_t global_address() { return globals_[choose_.below(globals_.size())] + choose_.offset(kGlobalBytes); }
  ElementType any_type() { return choose_.up_to(ElementType::complex64); }

  isa::Operation operation() {
    const std::vector<isa::Operation>& priced = target_.operations[choose_.below(target_.operations.size())];
    isa::Operation chosen = priced[choose_.below(priced.size())];
    const auto [name, shape, sources] = info(chosen.opcode);
    if (shape <= Shape::reduce_pair && choose_.one_in(64)) chosen.type = any_type();
    if (chosen.opcode == Opcode::fill || chosen.opcode == Opcode::sequence) chosen.scalar_slot = ScalarSlot::a;
    if (sources == 2 && shape <= Shape::select && choose_.one_in(3)) chosen.scalar_slot = choose_.up_to(ScalarSlot::b);
    if (chosen.scalar_slot != ScalarSlot::none) chosen.scalar = choose_.bits(bits(chosen.type));
    if (shape == Shape::compare) chosen.comparison = choose_.up_to(isa::Comparison::not_equal);
    if (chosen.opcode == Opcode::convert) {
      chosen.rounding = choose_.up_to(isa::Rounding::to_odd);
      chosen.overflow = choose_.up_to(isa::Overflow::wrap);
    }
    return chosen;
  }

  // A vast count with strides of 0 would stay in bounds, and be hours of honest work.
  isa::VectorOperand operand(bool moves_on) {
    return {choose_.ub_address(), choose_.field(16, 1), std::max<uint32_t>(choose_.field(16, 8), moves_on ? 8 : 0),
            choose_.buffer_end()};
  }

  void memory_vector() {
    isa::MemoryVector instruction{operation()};
    const Opcode opcode = instruction.operation.opcode;
    if (opcode > Opcode::store_compare_register || opcode == Opcode::transpose) return;
    instruction.lanes = choose_.up_to(isa::LaneSource::whole);
    instruction.repeats = choose_.field(8, 1);
    instruction.count = choose_.field(31, 100);
    if (opcode == Opcode::compress) {
      instruction.lanes = choose_.one_of({isa::LaneSource::count, isa::LaneSource::whole});
      instruction.operation.scalar_slot = choose_.one_of({ScalarSlot::none, ScalarSlot::b});
      instruction.operation.scalar = choose_.bits(64);
    }
    const uint64_t count = instruction.lanes == isa::LaneSource::count ? instruction.count : mask_count_;
    for (isa::VectorOperand* each : {&instruction.dst, &instruction.a, &instruction.b, &instruction.bits})
      *each = operand(count > UINT16_MAX);
    const Shape shape = info(opcode).shape;
    if (shape == Shape::compare) instruction.bits_place = choose_.up_to(isa::BitsPlace::compare_register);
    if (shape == Shape::select) instruction.bits_place = choose_.up_to(isa::BitsPlace::scalar_in_register);
    if (opcode == Opcode::reduce_sum && choose_.one_in(2)) instruction.reduce_output = isa::ReduceOutput::accumulator;
    if (opcode == Opcode::reduce_max || opcode == Opcode::reduce_min)
      instruction.reduce_output = choose_.up_to(isa::ReduceOutput::index);
    issue(instruction, origin_);
  }

  void transpose() {
    isa::BlockTranspose instruction{any_type()};
    const isa::UbAddress dst = choose_.ub_address(), src = choose_.ub_address();
    const uint64_t dst_step = choose_.field(16, isa::kBlockBytes), src_step = choose_.field(16, isa::kBlockBytes);
    for (uint32_t block = 0; block < isa::BlockTranspose::kBlocks; ++block) {
      instruction.dst[block] = dst + block * dst_step;
      instruction.src[block] = src + block * src_step;
    }
    instruction.repeats = choose_.field(8, 1);
    instruction.dst_stride = choose_.field(16, 16);
    instruction.src_stride = choose_.field(16, 16);
    instruction.dst_high_half = choose_.one_in(2);
    instruction.src_high_half = choose_.one_in(2);
    issue(instruction, origin_);
  }

  int64_t pitch(uint32_t usual) { return choose_.one_in(16) ? -int64_t{choose_.below(256)} : choose_.field(32, usual); }

  void copy() {
    using enum isa::CopyDirection;
    isa::Copy instruction{choose_.up_to(local), isa::integer_type(1U << choose_.below(4), false)};
    instruction.dst = instruction.direction == store ? global_address() : choose_.ub_address();
    instruction.src = instruction.direction == load ? global_address() : choose_.ub_address();
    instruction.burst_bytes = choose_.field(21, choose_.below(256) * 4);
    instruction.bursts = {choose_.field(12, 1), pitch(1024), pitch(1024)};
    if (has_registers() && instruction.direction != local) {
      instruction.padding.compact = choose_.one_in(4);
      if (choose_.one_in(4)) {
        for (isa::CopyLoop* loop : {&instruction.inner, &instruction.outer})
          *loop = {choose_.below(4), choose_.field(21, 2048), choose_.field(21, 2048)};
      }
    }
    if (instruction.direction == load && choose_.one_in(2)) {
      const uint32_t width = bytes(instruction.type);
      instruction.padding.fill = choose_.up_to(isa::PadFill::first_element);
      instruction.padding.left_bytes = choose_.below(isa::kBlockBytes / width + 1) * width;
      instruction.padding.right_bytes = choose_.below(isa::kBlockBytes / width + 1) * width;
    }
    instruction.bypass_l2 = choose_.one_in(8);
    instruction.buffer_end = choose_.buffer_end();
    issue(instruction, origin_);
  }

  void strided_load() {
    isa::StridedLoad instruction{isa::integer_type(1U << choose_.below(4), false), choose_.ub_address(),
                                 global_address()};
    const uint32_t rank = 1 + choose_.below(isa::StridedLoad::kMaxRank);
    for (uint32_t axis = 0, stride = 1; axis < rank; ++axis, stride *= 8) {
      instruction.dimensions[axis] = {axis == 0 ? choose_.field(12, 4) : choose_.below(4), choose_.below(2),
                                      choose_.below(2), choose_.field(20, stride), choose_.field(32, stride)};
    }
    instruction.pad_with_edge = choose_.one_in(2);
    issue(instruction, origin_);
  }

  Pipe pipe() { return choose_.up_to(choose_.one_in(8) ? Pipe::fix : Pipe::mte3); }

  void synchronise() {
    const SyncKind kind = choose_.up_to(choose_.one_in(4) ? SyncKind::await : SyncKind::barrier);
    const isa::Sync sync{kind, pipe(), pipe(),
                         choose_.one_in(16) ? static_cast<int32_t>(choose_.bits(32)) : int64_t{choose_.below(3)}};
    // A wait by itself usually ends the stream.
    if (kind == SyncKind::wait_flag && !choose_.one_in(4))
      issue(isa::Sync{SyncKind::set_flag, sync.pipe, sync.target, sync.id}, origin_);
    issue(sync, origin_);
  }

  void write_state() {
    isa::StateWrite write{choose_.up_to(StateRegister::dequant_scale)};
    if (write.target == StateRegister::atomic_mode) {
      write.value = static_cast<uint64_t>(choose_.up_to(isa::AtomicMode::min));
      write.high = static_cast<uint64_t>(any_type());
    } else {
      write.value = choose_.one_in(2) ? choose_.bits(64) : choose_.field(16, 1);
      write.high = choose_.one_in(2) ? choose_.bits(64) : 0;
    }
    if (write.target == StateRegister::mask) mask_count_ = write.value;
    issue(write, origin_);
  }

  void scalar() {
    if (choose_.one_in(16)) return issue(choose_.up_to(isa::ScalarWork::tiling_read), origin_);
    if (choose_.one_in(16)) return static_cast<void>(read_state(choose_.up_to(StateRegister::system_counter), origin_));
    const bool global = choose_.one_in(2);
    const isa::ScalarAccess access{choose_.up_to(global ? isa::ScalarKind::flush_all : isa::ScalarKind::write),
                                   global ? isa::MemorySpace::gm : isa::MemorySpace::ub, 1U << choose_.below(4),
                                   global ? global_address() : choose_.ub_address()};
    void* const place = issue(access, origin_);
    if (access.kind != isa::ScalarKind::write) return;
    const uint64_t value = choose_.bits(8 * access.bytes);
    __builtin_memcpy(place, &value, access.bytes);
  }

  Choices choose_;
  const Target& target_;
  Globals globals_;
  Registers registers_{choose_};
  isa::Origin origin_;
  uint64_t mask_count_ = UINT64_MAX;
  bool in_function_ = false;
};

}  // namespace

Target::Target(const char* name) : chip(config::load_chip(name, {{"cores", "2"}, {"ub.bytes", "16384"}})) {
  for (size_t opcode = 0; opcode < static_cast<size_t>(Opcode::load); ++opcode) {
    std::vector<isa::Operation> priced;
    for (size_t types = 0; types < isa::kElementTypeCount * isa::kElementTypeCount; ++types) {
      const isa::Operation operation{static_cast<Opcode>(opcode), ElementType(types / isa::kElementTypeCount),
                                     ElementType(types % isa::kElementTypeCount)};
      if (chip.vector.costs.find(operation) != nullptr) priced.push_back(operation);
    }
    if (!priced.empty()) operations.push_back(priced);
  }
}

const Target& choose_target(Choices& choose) {
  static const Target targets[] = {Target("910B1"), Target("950PR")};
  return targets[choose.below(std::size(targets))];
}

Globals allocate_globals(Choices& choose, std::string_view contents) {
  Globals globals{};
  for (uint64_t& address : globals) {
    const isa::HostAccess access = choose.up_to(isa::HostAccess::by_copy);
    auto* const data = static_cast<uint8_t*>(isa::allocate_global(kGlobalBytes, "data", access));
    std::ranges::copy(contents.substr(0, kGlobalBytes), data);
    address = reinterpret_cast<uintptr_t>(data);
  }
  return globals;
}

void run_random_kernel(Choices choose, const Target& target, const Globals& globals, size_t step_bytes) {
  Kernel(choose, target, globals).run(step_bytes);
}

}  // namespace aivsim::fuzz
