#include "isa/ascendc/copy.h"

#include <algorithm>

namespace aivsim::ascendc {

using AscendC::DataCopyMVType;
using AscendC::PaddingMode;
using isa::CopyDirection;
using isa::FindingKind;
using isa::kBlockBytes;
using isa::narrow_field;
using isa::Severity;

namespace {

constexpr uint32_t kBurstCountBits = 12, kBurstBytesBits = 21, kShortFieldBits = 16, kLoopCountBits = 21;

CoreState::HardwareLoops& loops_of(DataCopyMVType type) { return core_state().loops[static_cast<int>(type)]; }

// A single burst has no gap, so whatever the field holds then does no harm.
int64_t narrow_gap(int64_t gap, uint32_t width, int64_t bursts, const char* field, const Origin& origin) {
  return bursts > 1 ? narrow_field(gap, width, field, origin) : 0;
}

uint8_t pad_bytes(int64_t elements, isa::ElementType type, const char* field, const Origin& origin) {
  const int64_t size = elements * bytes(type);
  if (size < 0 || size > kBlockBytes) {
    stop(FindingKind::unsupported, origin, "%s is %lld bytes, and a pad may have at most %u", field,
         static_cast<long long>(size), kBlockBytes);
  }
  return static_cast<uint8_t>(size);
}

isa::Padding padding_of(const AscendC::DataCopyPadParams& pads, isa::ElementType type, const Origin& origin) {
  isa::Padding padding{.left_bytes = pad_bytes(pads.leftPadding, type, "leftPadding", origin),
                       .right_bytes = pad_bytes(pads.rightPadding, type, "rightPadding", origin),
                       .value = pads.paddingValue};
  // Without pads, the rest of the last block repeats the first element, unless the 950 is given a value.
  if (padding.left_bytes + padding.right_bytes == 0 && (on_a2() || !pads.isPad)) return padding;
  padding.fill = pads.isPad ? isa::PadFill::value : isa::PadFill::pad_register;
  if (pads.isPad && bits(type) == 64 && pads.paddingValue != 0) {
    stop(FindingKind::unsupported, origin, "%s can be padded only with 0", name(type));
  }
  return padding;
}

}  // namespace

Transfer::Transfer(const Local& dst, const Global& src, const Origin& call)
    : copy_{.direction = CopyDirection::load,
            .type = dst.type,
            .dst = dst.checked_address(call),
            .src = src.address,
            .bypass_l2 = src.bypass_l2,
            .buffer_end = dst.buffer_end},
      origin_(call) {}

Transfer::Transfer(const Global& dst, const Local& src, const Origin& call)
    : copy_{.direction = CopyDirection::store,
            .type = src.type,
            .dst = dst.address,
            .src = src.checked_address(call),
            .bypass_l2 = dst.bypass_l2,
            .buffer_end = src.buffer_end},
      origin_(call) {}

Transfer::Transfer(const Local& dst, const Local& src, const Origin& call)
    : copy_{.direction = CopyDirection::local,
            .type = dst.type,
            .dst = dst.checked_address(call),
            .src = src.checked_address(call),
            .buffer_end = dst.buffer_end},
      origin_(call) {}

void Transfer::send() {
  if (copy_.burst_bytes == 0 || copy_.bursts.count == 0) return;
  if (copy_.direction != CopyDirection::local) {
    const CoreState::HardwareLoops& loops =
        loops_of(copy_.direction == CopyDirection::load ? DataCopyMVType::OUT_TO_UB : DataCopyMVType::UB_TO_OUT);
    if (loops.enabled) {
      copy_.inner = loops.inner;
      copy_.outer = loops.outer;
    }
  }
  issue(copy_, origin_);
}

void Transfer::copy_elements(int64_t count) {
  const int64_t asked = divide_up(int64_t{narrow_field(count, 32, "the count", origin_)} * bits(copy_.type), 8);
  if (asked % kBlockBytes != 0) {
    report(FindingKind::truncation, Severity::error, origin_,
           "%lld bytes are asked for, but only whole %u-byte blocks move, so %lld do; DataCopyPad moves any length",
           static_cast<long long>(asked), kBlockBytes, static_cast<long long>(asked - asked % kBlockBytes));
  }
  copy_blocks({1, asked / kBlockBytes, 0, 0});
}

void Transfer::copy_blocks(const AscendC::DataCopyParams& params) {
  const uint32_t bursts = narrow_field(params.blockCount, kBurstCountBits, "blockCount", origin_);
  const int64_t length = narrow_field(params.blockLen, kShortFieldBits, "blockLen", origin_);
  copy_.burst_bytes = length * kBlockBytes;
  copy_.bursts = {bursts,
                  (length + narrow_gap(params.dstStride, kShortFieldBits, bursts, "dstStride", origin_)) * kBlockBytes,
                  (length + narrow_gap(params.srcStride, kShortFieldBits, bursts, "srcStride", origin_)) * kBlockBytes};
  send();
}

void Transfer::copy_bytes(const AscendC::DataCopyParams& params, const AscendC::DataCopyPadParams& pads,
                          PaddingMode mode) {
  copy_bytes({params.blockCount, narrow_field(params.blockLen, kShortFieldBits, "blockLen", origin_),
              narrow_gap(params.srcStride, kShortFieldBits, params.blockCount, "srcStride", origin_),
              narrow_gap(params.dstStride, kShortFieldBits, params.blockCount, "dstStride", origin_), 0},
             pads, mode);
}

void Transfer::copy_bytes(const AscendC::DataCopyExtParams& params, const AscendC::DataCopyPadParams& pads,
                          PaddingMode mode) {
  const bool loading = copy_.direction == CopyDirection::load;
  const bool compact = mode == PaddingMode::Compact;
  if (compact) require_950("PaddingMode::Compact", origin_);
  const uint32_t bursts = narrow_field(params.blockCount, kBurstCountBits, "blockCount", origin_);
  copy_.burst_bytes = narrow_field(params.blockLen, kBurstBytesBits, "blockLen", origin_);
  if (loading) copy_.padding = padding_of(pads, copy_.type, origin_);
  if (compact) {
    copy_.padding = {.fill = pads.isPad ? isa::PadFill::value : isa::PadFill::pad_register,
                     .compact = true,
                     .value = pads.paddingValue};
  }

  // The 950's gaps are signed.
  const auto gap = [&](int64_t given, const char* field) {
    return on_a2() ? narrow_gap(given, 32, bursts, field, origin_) : given;
  };
  const int64_t src_gap = gap(params.srcStride, "srcStride"), dst_gap = gap(params.dstStride, "dstStride");
  const int64_t padded = round_up_to_block(copy_.padding.left_bytes + copy_.burst_bytes + copy_.padding.right_bytes);
  const int64_t ub_pitch = compact ? copy_.burst_bytes : padded + (loading ? dst_gap : src_gap) * kBlockBytes;
  const int64_t gm_pitch = copy_.burst_bytes + (loading ? src_gap : dst_gap);
  copy_.bursts = {bursts, loading ? ub_pitch : gm_pitch, loading ? gm_pitch : ub_pitch};
  send();
}

}  // namespace aivsim::ascendc

namespace AscendC {

using namespace aivsim::ascendc;

void SetLoopModePara(const LoopModeParams& params, DataCopyMVType type, Site site) {
  const Origin call = origin(site, "SetLoopModePara");
  require_950("this call", call);
  loops_of(type) = {
      true,
      {narrow_field(params.loop1Size, kLoopCountBits, "loop1Size", call), params.loop1DstStride, params.loop1SrcStride},
      {narrow_field(params.loop2Size, kLoopCountBits, "loop2Size", call), params.loop2DstStride,
       params.loop2SrcStride}};
}

void ResetLoopModePara(DataCopyMVType type, Site site) {
  const Origin call = origin(site, "ResetLoopModePara");
  require_950("this call", call);
  loops_of(type).enabled = false;
}

}  // namespace AscendC
