// Interleave and DeInterleave, as loops of register instructions. Half of a tensor need not be whole blocks, so the
// side that is cut in two takes unaligned accesses.
#include <algorithm>

#include "isa/ascendc/rearrange.h"
#include "isa/reg/reg.h"

namespace aivsim::ascendc {
namespace {

namespace Reg = AscendC::Reg;

// A host address, because offset 0 would be a null pointer, which C++ does not let a loop advance.
template <typename T>
T* pointer(const Local& tensor, const Origin& origin) {
  const isa::BlockContext& core = isa::block_context();
  return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(core.ub) + core.ub_offset(tensor.checked_address(origin)));
}

// A load has no mask. Clearing the lanes past the end shows that whatever lies there is not used.
template <typename T>
void keep_first(Reg::RegTensor<T>& lanes, uint32_t count, Site site) {
  if (count < isa::kRepeatBytes / sizeof(T)) Reg::Or(lanes, lanes, lanes, Reg::UpdateMask<T>(count, site), site);
}

template <typename T>
void weave(T* woven, T* a, T* b, uint32_t count, Site site) {
  constexpr uint32_t kLanes = isa::kRepeatBytes / sizeof(T);
  Reg::RegTensor<T> from_a, from_b, low, high;
  Reg::UnalignReg carry_a, carry_b;
  Reg::LoadUnAlignPre(carry_a, a, {}, site);
  Reg::LoadUnAlignPre(carry_b, b, {}, site);
  for (; count > 0; woven += 2 * kLanes) {
    Reg::LoadUnAlign(from_a, carry_a, a, kLanes, site);
    Reg::LoadUnAlign(from_b, carry_b, b, kLanes, site);
    keep_first(from_a, count / 2, site);
    keep_first(from_b, count / 2, site);
    Reg::Interleave(low, high, from_a, from_b, site);
    Reg::StoreAlign(woven, low, Reg::UpdateMask<T>(count, site), site);
    if (count > 0) Reg::StoreAlign(woven + kLanes, high, Reg::UpdateMask<T>(count, site), site);
  }
}

template <typename T>
void unweave(T* a, T* b, T* woven, uint32_t count, Site site) {
  constexpr uint32_t kLanes = isa::kRepeatBytes / sizeof(T);
  Reg::RegTensor<T> low, high, for_a, for_b;
  Reg::UnalignReg carry_a, carry_b;
  for (uint32_t done = 0; done < count; done += 2 * kLanes) {
    Reg::LoadAlign(low, woven + done, {}, site);
    const bool has_high = count - done > kLanes;
    if (has_high) Reg::LoadAlign(high, woven + done + kLanes, {}, site);
    keep_first(has_high ? high : low, count - done - (has_high ? kLanes : 0), site);
    Reg::DeInterleave(for_a, for_b, low, has_high ? high : low, site);
    const uint32_t pairs = std::min((count - done) / 2, kLanes);
    Reg::StoreUnAlign(a, for_a, carry_a, pairs, site);
    Reg::StoreUnAlign(b, for_b, carry_b, pairs, site);
  }
  Reg::StoreUnAlignPost(a, carry_a, 0, site);
  Reg::StoreUnAlignPost(b, carry_b, 0, site);
}

// Calls run(an unsigned integer as wide as the type, the count, the site) inside a vector function.
template <typename Run>
void by_width(isa::ElementType type, int64_t count, const Origin& origin, Run run) {
  require_950("this call", origin);
  const uint32_t elements = isa::narrow_field(count, 20, "the count", origin);
  if (elements % 2 != 0) stop(isa::FindingKind::unsupported, origin, "the count must be even, and is %u", elements);
  const Site site = site_of(origin);
  const reg::VectorFunction function(origin.call, site);
  switch (bits(type)) {
    case 8: return run(uint8_t{}, elements, site);
    case 16: return run(uint16_t{}, elements, site);
    case 32: return run(uint32_t{}, elements, site);
    case 64: return run(uint64_t{}, elements, site);
    default: stop(isa::FindingKind::unsupported, origin, "it does not take %s", name(type));
  }
}

}  // namespace

void interleave(const Local& first, const Local& second, const Local& a, const Local& b, int64_t count,
                const Origin& origin) {
  by_width(a.type, count, origin, [&]<typename T>(T /*width*/, uint32_t elements, Site site) {
    weave(pointer<T>(first, origin), pointer<T>(a, origin), pointer<T>(b, origin), elements, site);
    weave(pointer<T>(second, origin), pointer<T>(a[count / 2], origin), pointer<T>(b[count / 2], origin), elements,
          site);
  });
}

void deinterleave(const Local& a, const Local& b, const Local& first, const Local* second, int64_t count,
                  const Origin& origin) {
  by_width(a.type, count, origin, [&]<typename T>(T /*width*/, uint32_t elements, Site site) {
    unweave(pointer<T>(a, origin), pointer<T>(b, origin), pointer<T>(first, origin), elements, site);
    if (second == nullptr) return;
    unweave(pointer<T>(a[count / 2], origin), pointer<T>(b[count / 2], origin), pointer<T>(*second, origin), elements,
            site);
  });
}

}  // namespace aivsim::ascendc
