// Loads and stores at aligned addresses. LoadAlign and StoreAlign both have the older name DataCopy.
#pragma once

#include "isa/reg/lowering.h"

namespace aivsim::reg {

struct TransferForm {
  Opcode opcode;
  Distribution distribution;
  uint32_t lane_bytes;
};

constexpr TransferForm transfer_form(AscendC::Reg::LoadDist dist, uint32_t element_bytes) {
  using enum AscendC::Reg::LoadDist;
  switch (dist) {
    case DIST_NORM: break;
    case DIST_BRC_B8: return {Opcode::load, Distribution::broadcast, 1};
    case DIST_BRC_B16: return {Opcode::load, Distribution::broadcast, 2};
    case DIST_BRC_B32: return {Opcode::load, Distribution::broadcast, 4};
    case DIST_US_B8: return {Opcode::load, Distribution::upsample, 1};
    case DIST_US_B16: return {Opcode::load, Distribution::upsample, 2};
    case DIST_DS_B8: return {Opcode::load_double, Distribution::downsample, 1};
    case DIST_DS_B16: return {Opcode::load_double, Distribution::downsample, 2};
    case DIST_DINTLV_B8: return {Opcode::load_double, Distribution::interleaved, 1};
    case DIST_DINTLV_B16: return {Opcode::load_double, Distribution::interleaved, 2};
    case DIST_DINTLV_B32: return {Opcode::load_double, Distribution::interleaved, 4};
    case DIST_UNPACK_B8: return {Opcode::load, Distribution::packed, 2};
    case DIST_UNPACK_B16: return {Opcode::load, Distribution::packed, 4};
    case DIST_UNPACK_B32: return {Opcode::load, Distribution::packed, 8};
    case DIST_UNPACK4_B8: return {Opcode::load, Distribution::packed_quarter, 4};
    case DIST_BLK: return {Opcode::load, Distribution::broadcast_block, 1};
    case DIST_E2B_B16: return {Opcode::load, Distribution::element_to_block, 2};
    case DIST_E2B_B32: return {Opcode::load, Distribution::element_to_block, 4};
  }
  return {Opcode::load, Distribution::normal, element_bytes};
}

constexpr TransferForm transfer_form(AscendC::Reg::StoreDist dist, uint32_t element_bytes) {
  using enum AscendC::Reg::StoreDist;
  switch (dist) {
    case DIST_NORM: break;
    case DIST_NORM_B8: return {Opcode::store, Distribution::normal, 1};
    case DIST_NORM_B16: return {Opcode::store, Distribution::normal, 2};
    case DIST_NORM_B32: return {Opcode::store, Distribution::normal, 4};
    case DIST_FIRST_ELEMENT_B8: return {Opcode::store_first, Distribution::normal, 1};
    case DIST_FIRST_ELEMENT_B16: return {Opcode::store_first, Distribution::normal, 2};
    case DIST_FIRST_ELEMENT_B32: return {Opcode::store_first, Distribution::normal, 4};
    case DIST_PACK_B16: return {Opcode::store, Distribution::packed, 2};
    case DIST_PACK_B32: return {Opcode::store, Distribution::packed, 4};
    case DIST_PACK_B64: return {Opcode::store, Distribution::packed, 8};
    case DIST_PACK4_B32: return {Opcode::store, Distribution::packed_quarter, 4};
    case DIST_INTLV_B8: return {Opcode::store_double, Distribution::interleaved, 1};
    case DIST_INTLV_B16: return {Opcode::store_double, Distribution::interleaved, 2};
    case DIST_INTLV_B32: return {Opcode::store_double, Distribution::interleaved, 4};
  }
  return {Opcode::store, Distribution::normal, element_bytes};
}

// `second` is a register, or nullptr for the forms that have only one.
template <auto Dist, Register R, typename Second>
void transfer(isa::UbAddress address, const R& first, Second second, const MaskReg* mask, const isa::Origin& origin) {
  constexpr TransferForm kForm = transfer_form(Dist, sizeof(Element<R>));
  constexpr bool kInterleaved = kForm.distribution == Distribution::interleaved;
  static_assert(kInterleaved != std::is_null_pointer_v<Second>, "two registers go with DINTLV and INTLV, and only so");
  isa::RegisterTransfer instruction{.opcode = kForm.opcode,
                                    .type = isa::integer_type(kForm.lane_bytes, false),
                                    .distribution = kForm.distribution,
                                    .address = address,
                                    .reg = stored(first),
                                    .second_reg = second,
                                    .mask = kInterleaved ? nullptr : mask};
  if constexpr (kPairs<R>) {
    if (kForm.distribution != Distribution::normal) refuse(origin, "a distribution other than NORM on a register pair");
    instruction.opcode = mask == nullptr ? Opcode::load_double : Opcode::store_double;
    instruction.type = kLaneType<Element<R>>;
    instruction.pairs = true;
  }
  issue(instruction, origin);
}

template <Register R>
void transfer_blocks(Opcode opcode, isa::UbAddress address, const R& reg, int64_t block_stride, const MaskReg& mask,
                     const isa::Origin& origin) {
  static_assert(!kPairs<R>, "block-strided transfers take one register");
  issue({.opcode = opcode,
         .type = kLaneType<Element<R>>,
         .address = address,
         .reg = stored(reg),
         .mask = &mask,
         .block_stride = isa::narrow_field(block_stride, 16, "dataBlockStride", origin)},
        origin);
}

// POST_MODE_NORMAL adds the stride before the access; POST_MODE_UPDATE adds it to the pointer afterwards.
template <AscendC::Reg::PostLiteral Mode, typename T>
isa::UbAddress step_blocks(T*& pointer, int64_t blocks) {
  const isa::UbAddress before = address(pointer);
  if constexpr (Mode == AscendC::Reg::PostLiteral::POST_MODE_NORMAL) {
    return before + blocks * isa::kBlockBytes;
  } else {
    post_update<Mode>(pointer, blocks * isa::kBlockBytes);
    return before;
  }
}

inline void transfer_mask(Opcode opcode, AscendC::Reg::MaskDist dist, isa::UbAddress address, const MaskReg& mask,
                          const isa::Origin& origin) {
  const Distribution distributions[] = {Distribution::normal,
                                        opcode == Opcode::load_mask ? Distribution::upsample : Distribution::packed,
                                        Distribution::downsample};
  issue({.opcode = opcode,
         .distribution = distributions[static_cast<int>(dist)],
         .address = address,
         .mask_reg = const_cast<MaskReg*>(&mask)},
        origin);
}

}  // namespace aivsim::reg

namespace AscendC::Reg {

template <typename T>
AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1 = 0, uint32_t stride1 = 0, uint16_t index2 = 0,
                      uint32_t stride2 = 0, uint16_t index3 = 0, uint32_t stride3 = 0) {
  return {
      static_cast<uint32_t>((index0 * stride0 + index1 * stride1 + index2 * stride2 + index3 * stride3) * sizeof(T))};
}

// NOLINTBEGIN(bugprone-macro-parentheses): Name is a template
#define AIVSIM_LOADS(Name)                                                                                            \
  template <typename T = DefaultType, LoadDist Dist = LoadDist::DIST_NORM, aivsim::reg::Register R>                   \
  void Name(R& dst, T* source, AddrReg offset = {}, AIVSIM_CALLER) {                                                  \
    using namespace aivsim::reg;                                                                                      \
    transfer<Dist>(address(source, offset), dst, nullptr, nullptr, origin(site, #Name));                              \
  }                                                                                                                   \
  template <typename T = DefaultType, PostLiteral Post, LoadDist Dist = LoadDist::DIST_NORM, aivsim::reg::Register R> \
  void Name(R& dst, T*& source, int32_t step, AIVSIM_CALLER) {                                                        \
    Name<T, Dist>(dst, source, AddrReg{}, site);                                                                      \
    aivsim::reg::post_update<Post>(source, step * int64_t{sizeof(T)});                                                \
  }                                                                                                                   \
  template <typename T = DefaultType, LoadDist Dist, aivsim::reg::Register R>                                         \
  void Name(R& even, R& odd, T* source, AddrReg offset = {}, AIVSIM_CALLER) {                                         \
    using namespace aivsim::reg;                                                                                      \
    transfer<Dist>(address(source, offset), even, odd.reg, nullptr, origin(site, #Name));                             \
  }                                                                                                                   \
  template <typename T = DefaultType, PostLiteral Post, LoadDist Dist, aivsim::reg::Register R>                       \
  void Name(R& even, R& odd, T*& source, int32_t step, AIVSIM_CALLER) {                                               \
    Name<T, Dist>(even, odd, source, AddrReg{}, site);                                                                \
    aivsim::reg::post_update<Post>(source, step * int64_t{sizeof(T)});                                                \
  }                                                                                                                   \
  template <typename T = DefaultType, DataCopyMode Mode, aivsim::reg::Register R>                                     \
  void Name(R& dst, T* source, int64_t block_stride, const MaskReg& mask, AIVSIM_CALLER) {                            \
    using namespace aivsim::reg;                                                                                      \
    transfer_blocks(Opcode::load_blocks, address(source), dst, block_stride, mask, origin(site, #Name));              \
  }                                                                                                                   \
  template <typename T = DefaultType, DataCopyMode Mode, PostLiteral Post, aivsim::reg::Register R>                   \
  void Name(R& dst, T*& source, int64_t block_stride, int64_t repeat_stride, const MaskReg& mask, AIVSIM_CALLER) {    \
    using namespace aivsim::reg;                                                                                      \
    transfer_blocks(Opcode::load_blocks, step_blocks<Post>(source, repeat_stride), dst, block_stride, mask,           \
                    origin(site, #Name));                                                                             \
  }                                                                                                                   \
  template <typename T, MaskDist Dist = MaskDist::DIST_NORM>                                                          \
  void Name(MaskReg& dst, T* source, AddrReg offset = {}, AIVSIM_CALLER) {                                            \
    using namespace aivsim::reg;                                                                                      \
    transfer_mask(Opcode::load_mask, Dist, address(source, offset), dst, origin(site, #Name));                        \
  }                                                                                                                   \
  template <typename T, PostLiteral Post, MaskDist Dist = MaskDist::DIST_NORM>                                        \
  void Name(MaskReg& dst, T*& source, int32_t step_bytes, AIVSIM_CALLER) {                                            \
    Name<T, Dist>(dst, source, AddrReg{}, site);                                                                      \
    aivsim::reg::post_update<Post>(source, step_bytes);                                                               \
  }

#define AIVSIM_STORES(Name)                                                                                  \
  template <typename T = DefaultType, StoreDist Dist = StoreDist::DIST_NORM, aivsim::reg::Register R>        \
  void Name(T* dst, const R& source, AddrReg offset, const MaskReg& mask, AIVSIM_CALLER) {                   \
    using namespace aivsim::reg;                                                                             \
    transfer<Dist>(address(dst, offset), source, nullptr, &mask, origin(site, #Name));                       \
  }                                                                                                          \
  template <typename T = DefaultType, StoreDist Dist = StoreDist::DIST_NORM, aivsim::reg::Register R>        \
  void Name(T* dst, const R& source, const MaskReg& mask, AIVSIM_CALLER) {                                   \
    Name<T, Dist>(dst, source, AddrReg{}, mask, site);                                                       \
  }                                                                                                          \
  template <typename T = DefaultType, PostLiteral Post, StoreDist Dist = StoreDist::DIST_NORM,               \
            aivsim::reg::Register R>                                                                         \
  void Name(T*& dst, const R& source, int32_t step, const MaskReg& mask, AIVSIM_CALLER) {                    \
    Name<T, Dist>(dst, source, AddrReg{}, mask, site);                                                       \
    aivsim::reg::post_update<Post>(dst, step * int64_t{sizeof(T)});                                          \
  }                                                                                                          \
  template <typename T = DefaultType, StoreDist Dist, aivsim::reg::Register R>                               \
  void Name(T* dst, const R& even, const R& odd, AddrReg offset, const MaskReg& mask, AIVSIM_CALLER) {       \
    using namespace aivsim::reg;                                                                             \
    transfer<Dist>(address(dst, offset), even, stored(odd), &mask, origin(site, #Name));                     \
  }                                                                                                          \
  template <typename T = DefaultType, StoreDist Dist, aivsim::reg::Register R>                               \
  void Name(T* dst, const R& even, const R& odd, const MaskReg& mask, AIVSIM_CALLER) {                       \
    Name<T, Dist>(dst, even, odd, AddrReg{}, mask, site);                                                    \
  }                                                                                                          \
  template <typename T = DefaultType, DataCopyMode Mode, aivsim::reg::Register R>                            \
  void Name(T* dst, const R& source, int64_t block_stride, const MaskReg& mask, AIVSIM_CALLER) {             \
    using namespace aivsim::reg;                                                                             \
    transfer_blocks(Opcode::store_blocks, address(dst), source, block_stride, mask, origin(site, #Name));    \
  }                                                                                                          \
  template <typename T = DefaultType, DataCopyMode Mode, PostLiteral Post, aivsim::reg::Register R>          \
  void Name(T*& dst, const R& source, int64_t block_stride, int64_t repeat_stride, const MaskReg& mask,      \
            AIVSIM_CALLER) {                                                                                 \
    using namespace aivsim::reg;                                                                             \
    transfer_blocks(Opcode::store_blocks, step_blocks<Post>(dst, repeat_stride), source, block_stride, mask, \
                    origin(site, #Name));                                                                    \
  }                                                                                                          \
  template <typename T, MaskDist Dist = MaskDist::DIST_NORM>                                                 \
  void Name(T* dst, const MaskReg& source, AddrReg offset = {}, AIVSIM_CALLER) {                             \
    using namespace aivsim::reg;                                                                             \
    static_assert(Dist != MaskDist::DIST_DS, "a mask is stored with DIST_NORM or DIST_PACK");                \
    transfer_mask(Opcode::store_mask, Dist, address(dst, offset), source, origin(site, #Name));              \
  }                                                                                                          \
  template <typename T, PostLiteral Post, MaskDist Dist = MaskDist::DIST_NORM>                               \
  void Name(T*& dst, const MaskReg& source, int32_t step_bytes, AIVSIM_CALLER) {                             \
    Name<T, Dist>(dst, source, AddrReg{}, site);                                                             \
    aivsim::reg::post_update<Post>(dst, step_bytes);                                                         \
  }
// NOLINTEND(bugprone-macro-parentheses)

AIVSIM_LOADS(LoadAlign)
AIVSIM_LOADS(DataCopy)
AIVSIM_STORES(StoreAlign)
AIVSIM_STORES(DataCopy)

#undef AIVSIM_LOADS
#undef AIVSIM_STORES

}  // namespace AscendC::Reg
