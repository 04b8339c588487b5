// Loads and stores at any element's address: contiguous ones through an alignment register, and indexed ones.
#pragma once

#include "isa/reg/lowering.h"

namespace aivsim::reg {

template <Register R>
inline constexpr uint32_t kRegisterBytes = isa::kRepeatBytes * R::REG_NUM;

template <Register R>
isa::RegisterTransfer whole(Opcode opcode, isa::UbAddress address, const R& reg) {
  return {.opcode = opcode, .type = kLaneType<Element<R>>, .pairs = kPairs<R>, .address = address, .reg = stored(reg)};
}

template <Register R>
void load_unaligned(isa::UbAddress address, R& dst, AlignmentRegister& carry, const isa::Origin& origin) {
  isa::RegisterTransfer transfer = whole(Opcode::load_unaligned, address, dst);
  transfer.carry = &carry;
  issue(transfer, origin);
}

// 8-bit elements go to and come from 16-bit lanes. A pair of index registers has all that matters in its low words.
template <typename T, Register R, Register Indices>
isa::RegisterTransfer indexed(Opcode opcode, const T* base, const R& reg, const Indices& indices, const MaskReg& mask) {
  isa::RegisterTransfer transfer = whole(opcode, address(base), reg);
  if (sizeof(T) == 1 && opcode != Opcode::load_gather_blocks) {
    transfer.type = isa::ElementType::uint16;
    transfer.distribution = Distribution::packed;
  }
  transfer.mask = &mask;
  transfer.indices = indices.reg;
  transfer.index_type = isa::integer_type(sizeof(Element<Indices>) / Indices::REG_NUM, false);
  return transfer;
}

// Whether there is an index for every lane of data.
template <typename T, Register R, Register Indices>
inline constexpr bool kEnoughIndices =
    kRegisterBytes<Indices> / sizeof(Element<Indices>) >= kRegisterBytes<R> / (sizeof(T) == 1 ? 2 : sizeof(T));

}  // namespace aivsim::reg

namespace AscendC::Reg {

#define AIVSIM_PRIME(Name)                                                                                            \
  template <typename T>                                                                                               \
  void Name(UnalignReg& carry, T* source, AddrReg offset = {}, AIVSIM_CALLER) {                                       \
    using namespace aivsim::reg;                                                                                      \
    issue(                                                                                                            \
        aivsim::isa::RegisterTransfer{                                                                                \
            .opcode = Opcode::load_prime, .type = kLaneType<T>, .address = address(source, offset), .carry = &carry}, \
        origin(site, #Name));                                                                                         \
  }

// NOLINTBEGIN(bugprone-macro-parentheses): Name is a template
#define AIVSIM_LOADS(Name)                                                                                       \
  template <typename T = DefaultType, aivsim::reg::Register R>                                                   \
  void Name(R& dst, UnalignReg& carry, T* source, AddrReg offset = {}, uint32_t /*unused*/ = 0, AIVSIM_CALLER) { \
    using namespace aivsim::reg;                                                                                 \
    load_unaligned(address(source, offset), dst, carry, origin(site, #Name));                                    \
  }                                                                                                              \
  template <typename T = DefaultType, PostLiteral Post = PostLiteral::POST_MODE_UPDATE, aivsim::reg::Register R> \
  void Name(R& dst, UnalignReg& carry, T*& source, uint32_t step, AIVSIM_CALLER) {                               \
    Name<T>(dst, carry, source, AddrReg{}, 0, site);                                                             \
    aivsim::reg::post_update<Post>(source, step * sizeof(T));                                                    \
  }

#define AIVSIM_STORES(Name)                                                                                      \
  template <typename T = DefaultType, PostLiteral Post = PostLiteral::POST_MODE_UPDATE, aivsim::reg::Register R> \
  void Name(T*& dst, const R& source, UnalignReg& carry, uint32_t count, AIVSIM_CALLER) {                        \
    using namespace aivsim::reg;                                                                                 \
    store_unaligned(whole(Opcode::store_unaligned, address(dst), source), count * sizeof(T), carry,              \
                    origin(site, #Name));                                                                        \
    post_update<Post>(dst, count * sizeof(T));                                                                   \
  }                                                                                                              \
  template <typename T = DefaultType, PostLiteral Post = PostLiteral::POST_MODE_UPDATE, aivsim::reg::Register R> \
  void Name(T* dst, const R& source, UnalignReg& carry, AddrReg offset, AIVSIM_CALLER) {                         \
    using namespace aivsim::reg;                                                                                 \
    store_unaligned(whole(Opcode::store_unaligned, address(dst, offset), source), kRegisterBytes<R>, carry,      \
                    origin(site, #Name));                                                                        \
  }                                                                                                              \
  template <typename T = DefaultType, PostLiteral Post = PostLiteral::POST_MODE_UPDATE, aivsim::reg::Register R> \
  void Name(T* dst, const R& squeezed, UnalignReg& carry, AIVSIM_CALLER) {                                       \
    using namespace aivsim::reg;                                                                                 \
    AppendState& append = append_state();                                                                        \
    store_unaligned(whole(Opcode::store_unaligned, address(dst) + append.offset_bytes, squeezed),                \
                    append.squeezed_bytes, carry, origin(site, #Name));                                          \
    if (Post == PostLiteral::POST_MODE_UPDATE) append.offset_bytes += append.squeezed_bytes;                     \
  }                                                                                                              \
  template <typename T>                                                                                          \
  void Name(T*& dst, const MaskReg& source, UnalignReg& carry, AIVSIM_CALLER) {                                  \
    using namespace aivsim::reg;                                                                                 \
    static_assert(sizeof(T) == 2 || sizeof(T) == 4, "a mask is stored unaligned for 16-bit and 32-bit types");   \
    constexpr uint32_t kSize = VECTOR_REG_WIDTH / sizeof(T) / 8;                                                 \
    store_unaligned({.opcode = Opcode::store_mask,                                                               \
                     .distribution = sizeof(T) == 2 ? Distribution::packed : Distribution::packed_quarter,       \
                     .address = address(dst),                                                                    \
                     .mask_reg = const_cast<MaskReg*>(&source)},                                                 \
                    kSize, carry, origin(site, #Name));                                                          \
    post_update<PostLiteral::POST_MODE_UPDATE>(dst, kSize);                                                      \
  }

#define AIVSIM_FLUSH(Name)                                                           \
  template <typename T>                                                              \
  void Name(T* /*dst*/, UnalignReg& carry, AddrReg /*offset*/ = {}, AIVSIM_CALLER) { \
    aivsim::reg::flush_unaligned(carry, aivsim::reg::origin(site, #Name));           \
  }                                                                                  \
  template <typename T, PostLiteral Post = PostLiteral::POST_MODE_UPDATE>            \
  void Name(T*& dst, UnalignReg& carry, int32_t step, AIVSIM_CALLER) {               \
    Name<T>(dst, carry, AddrReg{}, site);                                            \
    if (Post == PostLiteral::POST_MODE_UPDATE) dst += step;                          \
  }
// NOLINTEND(bugprone-macro-parentheses)

#define AIVSIM_GATHER(Name)                                                                                   \
  template <typename Result = DefaultType, typename T, typename Index = DefaultType, aivsim::reg::Register R, \
            aivsim::reg::Register Indices>                                                                    \
  void Name(R& dst, T* base, const Indices& indices, const MaskReg& mask, AIVSIM_CALLER) {                    \
    using namespace aivsim::reg;                                                                              \
    static_assert(kEnoughIndices<T, R, Indices>, "the indices are too wide for this element type");           \
    issue(indexed(Opcode::load_gather, base, dst, indices, mask), origin(site, #Name));                       \
  }

#define AIVSIM_GATHER_BLOCKS(Name)                                                                     \
  template <typename T = DefaultType, aivsim::reg::Register R>                                         \
  void Name(R& dst, T* base, const RegTensor<uint32_t>& offsets, const MaskReg& mask, AIVSIM_CALLER) { \
    using namespace aivsim::reg;                                                                       \
    static_assert(!kPairs<R>, "blocks are gathered into one register");                                \
    gather_blocks(indexed(Opcode::load_gather_blocks, base, dst, offsets, mask), origin(site, #Name)); \
  }

#define AIVSIM_SCATTER(Name)                                                                        \
  template <typename T = DefaultType, typename Index = DefaultType, aivsim::reg::Register R,        \
            aivsim::reg::Register Indices>                                                          \
  void Name(T* base, const R& source, const Indices& indices, const MaskReg& mask, AIVSIM_CALLER) { \
    using namespace aivsim::reg;                                                                    \
    static_assert(kEnoughIndices<T, R, Indices>, "the indices are too wide for this element type"); \
    issue(indexed(Opcode::store_scatter, base, source, indices, mask), origin(site, #Name));        \
  }

AIVSIM_PRIME(LoadUnAlignPre)
AIVSIM_PRIME(DataCopyUnAlignPre)
AIVSIM_LOADS(LoadUnAlign)
AIVSIM_LOADS(DataCopyUnAlign)
AIVSIM_STORES(StoreUnAlign)
AIVSIM_STORES(DataCopyUnAlign)
AIVSIM_FLUSH(StoreUnAlignPost)
AIVSIM_FLUSH(DataCopyUnAlignPost)
AIVSIM_GATHER(Gather)
AIVSIM_GATHER(DataCopyGather)
AIVSIM_GATHER_BLOCKS(GatherB)
AIVSIM_GATHER_BLOCKS(DataCopyGatherB)
AIVSIM_SCATTER(Scatter)
AIVSIM_SCATTER(DataCopyScatter)

#undef AIVSIM_PRIME
#undef AIVSIM_LOADS
#undef AIVSIM_STORES
#undef AIVSIM_FLUSH
#undef AIVSIM_GATHER
#undef AIVSIM_GATHER_BLOCKS
#undef AIVSIM_SCATTER

template <typename T = DefaultType, aivsim::reg::Register R>
void Load(R& dst, T* source, AIVSIM_CALLER) {
  UnalignReg carry;
  LoadUnAlignPre(carry, source, AddrReg{}, site);
  LoadUnAlign(dst, carry, source, AddrReg{}, 0, site);
}

template <typename T = DefaultType, aivsim::reg::Register R>
void Store(T* dst, const R& source, uint32_t count = aivsim::reg::kRegisterBytes<R> / sizeof(T), AIVSIM_CALLER) {
  UnalignReg carry;
  StoreUnAlign(dst, source, carry, count, site);
  StoreUnAlignPost(dst, carry, 0, site);
}

}  // namespace AscendC::Reg
