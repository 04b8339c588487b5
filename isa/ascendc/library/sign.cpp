#include "isa/ascendc/library/sign.h"

#include <algorithm>

#include "isa/ascendc/lowering.h"
#include "isa/ascendc/register_code.h"
#include "isa/reg/reg.h"

namespace aivsim::ascendc {

using AscendC::CMPMODE;
using isa::ElementType;
using isa::FindingKind;

namespace {

constexpr int64_t kChunkMultiple = 32;

struct Workspace {
  Workspace(const Local& temporary, ElementType type)
      : chunk(temporary.bytes / bytes(type) / 3 / kChunkMultiple * kChunkMultiple),
        negative(temporary),
        positive(negative.skip_bytes(round_up_to_block(chunk / 8))),
        constant(positive.skip_bytes(round_up_to_block(chunk / 8)).as(type)),
        partial(constant[chunk]) {}

  int64_t chunk;
  Local negative, positive;  // bits
  Local constant, partial;
};

// (src < 0 ? 0 : 1) + (src > 0 ? 0 : -1), under a mask register that holds `count`.
void sign_of_chunk(const Local& dst, const Local& src, const Workspace& space, int64_t count, const Origin& origin) {
  const Level preset = Level::counted(count, false);
  const Level compared = Level::whole(divide_up(count, lanes_per_repeat(dst.type)));
  const auto zero_where = [&](const Local& result, const Local& bits, double otherwise) {
    fill(space.constant, scalar(dst.type, otherwise), preset, origin);
    vector_barrier(origin);
    load_compare_register(space.constant, origin);
    select_by_register(result, dst, bits, AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE, preset, origin);
    vector_barrier(origin);
  };

  fill(dst, scalar(dst.type, 0), preset, origin);
  vector_barrier(origin);
  compare(space.negative, src, dst, CMPMODE::LT, compared, origin);
  compare(space.positive, src, dst, CMPMODE::GT, compared, origin);
  zero_where(space.partial, space.negative, 1);
  zero_where(dst, space.positive, -1);
  binary(isa::Opcode::add, dst, space.partial, dst, preset, origin);
  vector_barrier(origin);
}

void sign_in_memory(const Local& dst, const Local& src, const Local& temporary, int64_t count, const Origin& origin) {
  const Workspace space(temporary, dst.type);
  if (space.chunk == 0) {
    stop(FindingKind::bounds, origin, "the temporary buffer has %u bytes, and %s needs at least %u", temporary.bytes,
         name(dst.type), static_cast<uint32_t>(3 * kChunkMultiple * bytes(dst.type)));
  }
  set_mask_mode(AscendC::MaskMode::COUNTER, origin);
  for (int64_t done = 0; done < count; done += space.chunk) {
    const int64_t length = std::min(space.chunk, count - done);
    if (done == 0 || length != space.chunk) write_mask({static_cast<uint64_t>(length)}, origin);
    sign_of_chunk(dst[done], src[done], space, length, origin);
  }
  reset_mask_state(origin);
}

template <typename T, const AscendC::Reg::RegTrait& Trait = AscendC::Reg::RegTraitNumOne>
void sign_in_registers(const Local& dst, const Local& src, uint32_t count, const Origin& origin) {
  namespace Reg = AscendC::Reg;
  const Site site = site_of(origin);
  const auto pointer = [&](const Local& tensor) { return reinterpret_cast<T*>(tensor.checked_address(origin)); };

  const RegisterCode function(sizeof(T), false, origin);
  function.check(src, count, false);
  function.check(dst, count, true);
  Reg::RegTensor<T, Trait> zero, one, minus_one, value, result;
  Reg::MaskReg negative, positive;
  Reg::Duplicate(zero, 0, site);
  Reg::Duplicate(one, 1, site);
  Reg::Duplicate(minus_one, -1, site);
  for (int64_t done = 0; count > 0; done += Trait.REG_NUM * isa::kRepeatBytes / sizeof(T)) {
    const Reg::MaskReg lanes = Reg::UpdateMask<T, Trait>(count, site);
    Reg::LoadAlign(value, pointer(src[done]), {}, site);
    Reg::Compare<T, CMPMODE::LT>(negative, value, zero, lanes, site);
    Reg::Compare<T, CMPMODE::GT>(positive, value, zero, lanes, site);
    Reg::Select(result, minus_one, zero, negative, site);
    Reg::Select(result, one, result, positive, site);
    Reg::StoreAlign(pointer(dst[done]), result, lanes, site);
  }
}

}  // namespace

void sign(const Local& dst, const Local& src, const Local* temporary, int64_t count, const Origin& origin) {
  const ElementType type = dst.type;
  const uint32_t elements = isa::narrow_field(count, 31, "the count", origin);
  if (type == ElementType::int64 && !on_a2()) {
    sign_in_registers<int64_t, AscendC::Reg::RegTraitNumTwo>(dst, src, elements, origin);
  } else if (type != ElementType::float16 && type != ElementType::float32) {
    stop(FindingKind::unsupported, origin, "it takes float16, float32 and, on the 950, int64, but not %s", name(type));
  } else if (on_a2()) {
    sign_in_memory(dst, src, temporary != nullptr ? *temporary : stack_space(type, origin), elements, origin);
  } else if (type == ElementType::float16) {
    sign_in_registers<half>(dst, src, elements, origin);
  } else {
    sign_in_registers<float>(dst, src, elements, origin);
  }
}

}  // namespace aivsim::ascendc
