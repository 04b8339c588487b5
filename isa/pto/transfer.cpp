#include <utility>

#include "isa/pto/scalars.h"
#include "isa/pto/steps.h"

namespace aivsim::pto {
namespace {

using isa::Copy;
using isa::CopyDirection;
using isa::FindingKind;
using isa::StateRegister;
using ::pto::Layout;

constexpr uint32_t kBurstCountBits = 12;

// A dimension of the transfer, with pitches in bytes.
struct Dimension {
  int64_t count = 1, gm_pitch = 0, ub_pitch = 0;
};

struct Plan {
  uint32_t burst_bytes = 0;
  Dimension outer[3], bursts;
};

void require_transferable(const View& tile, const GlobalView& tensor, const Origin& origin) {
  if (bits(tile.type) != bits(tensor.type)) {
    stop(FindingKind::unsupported, origin, "A tile of %s cannot be copied to or from a tensor of %s", name(tile.type),
         name(tensor.type));
  }
  const Layout layout = tile.fractal ? Layout::NZ : (tile.column_major ? Layout::DN : Layout::ND);
  // A single row or column is the same in either order.
  const bool either_order = tile.capacity_rows == 1 && !tile.fractal && tensor.layout != Layout::NZ;
  if ((layout != tensor.layout && !either_order) || (tile.fractal && !tile.column_major)) {
    stop(FindingKind::unsupported, origin, "A copy cannot change the layout: ND is row-major, DN column-major");
  }
  for (int i = 0; i < GlobalView::kRank; ++i) {
    if (tensor.shape[i] < 0) {
      stop(FindingKind::bounds, origin, "Extent %d of the global tensor is negative or was never given", i);
    }
  }
}

// The tile gives the length of a burst and the tensor their number; the contiguous stride is taken to be 1.
Plan plan_transfer(const View& tile, const GlobalView& tensor) {
  const auto dimension = [&](int index, int64_t ub_pitch) {
    return Dimension{tensor.shape[index], tensor.stride[index] * bits(tensor.type) / 8, ub_pitch};
  };
  Plan plan;
  if (tile.fractal) {
    // Each burst is a column of blocks.
    plan.burst_bytes = tile.cols * isa::kBlockBytes;
    plan.bursts = dimension(1, int64_t{tile.capacity_cols()} * isa::kBlockBytes);
    plan.outer[0] = dimension(0, plan.bursts.count * plan.bursts.ub_pitch);
    return plan;
  }
  plan.burst_bytes = divide_up(tile.cols * bits(tile.type), 8);
  plan.bursts = dimension(tile.column_major ? 4 : 3, tile.pitch);
  // The A2's copy is given the gap after each burst, which the library works out from the tensor's own extent.
  if (on_a2()) plan.bursts.gm_pitch += (tile.cols - tensor.shape[tile.column_major ? 3 : 4]) * bytes(tile.type);
  const Dimension* inside = &plan.bursts;
  for (int i = 2; i >= 0; --i) {
    plan.outer[i] = dimension(i, inside->count * inside->ub_pitch);
    inside = &plan.outer[i];
  }
  return plan;
}

void transfer(Copy& copy, const View& tile, const GlobalView& tensor, const Origin& origin) {
  Plan plan = plan_transfer(tile, tensor);
  const bool loads = copy.direction == CopyDirection::load;
  const auto loop = [&](const Dimension& dimension, uint32_t count_bits) {
    return isa::CopyLoop{narrow_field(dimension.count, count_bits, "an extent of the global tensor", origin),
                         loads ? dimension.ub_pitch : dimension.gm_pitch,
                         loads ? dimension.gm_pitch : dimension.ub_pitch};
  };
  copy.type = tile.type;
  copy.burst_bytes = plan.burst_bytes;
  copy.buffer_end = tile.end;
  copy.bursts = loop(plan.bursts, on_a2() ? kBurstCountBits : 32);
  if (copy.burst_bytes == 0 || plan.bursts.count == 0 || plan.outer[1].count == 0 || plan.outer[2].count == 0) return;
  if (!on_a2()) {
    copy.outer = loop(std::exchange(plan.outer[1], {}), 32);
    copy.inner = loop(std::exchange(plan.outer[2], {}), 32);
  }
  const auto& [first, second, third] = plan.outer;
  for (int64_t i = 0; i < first.count; ++i) {
    for (int64_t j = 0; j < second.count; ++j) {
      for (int64_t k = 0; k < third.count; ++k) {
        (loads ? copy.src : copy.dst) = tensor.address + i * first.gm_pitch + j * second.gm_pitch + k * third.gm_pitch;
        (loads ? copy.dst : copy.src) = tile.address + i * first.ub_pitch + j * second.ub_pitch + k * third.ub_pitch;
        issue(copy, origin);
      }
    }
  }
}

}  // namespace

void load(const View& dst, const GlobalView& src, ::pto::PadValue pad, const Origin& origin) {
  require_transferable(dst, src, origin);
  Copy copy{.direction = CopyDirection::load};
  if (pad != ::pto::PadValue::Null && !dst.fractal) {
    issue(isa::StateWrite{StateRegister::pad_value, pad_bits(dst.type, pad)}, origin);
    copy.padding.fill = isa::PadFill::pad_register;
    copy.padding.right_bytes = (round_up(dst.cols, dst.lanes_per_block()) - dst.cols) * bytes(dst.type);
  }
  transfer(copy, dst, src, origin);
}

void store(const GlobalView& dst, const View& src, ::pto::AtomicType atomic, const Origin& origin) {
  require_transferable(src, dst, origin);
  const auto set_atomic = [&](isa::AtomicMode mode) {
    if (atomic == ::pto::AtomicType::AtomicNone) return;
    issue(isa::StateWrite{StateRegister::atomic_mode, static_cast<uint64_t>(mode), static_cast<uint64_t>(dst.type)},
          origin);
  };
  set_atomic(isa::AtomicMode::add);
  Copy copy{.direction = CopyDirection::store};
  transfer(copy, src, dst, origin);
  set_atomic(isa::AtomicMode::none);
}

}  // namespace aivsim::pto
