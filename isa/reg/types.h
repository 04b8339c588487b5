// The registers of AscendC::Reg, and the enumerations that its calls take as template arguments.
#pragma once

#include <cstdint>

#include "isa/reg/vocabulary.h"

// Two signed nibbles, the first in the low bits.
struct int4x2_t {
  static constexpr aivsim::isa::ElementType element_type = aivsim::isa::ElementType::int4;

  uint8_t nibbles;
};

namespace aivsim::reg {

// A vector function that is called like any other has no marks around it. It ends when its last register dies.
struct LiveRegister {
  LiveRegister() { count(1); }
  LiveRegister(const LiveRegister& /*other*/) { count(1); }
  LiveRegister& operator=(const LiveRegister&) = default;
  ~LiveRegister() { count(-1); }

 private:
  static void count(int change);
};

// Unaligned stores reach UB at once here. On the device their last bytes wait in this register, and are lost with it.
struct AlignmentRegister : isa::RegisterState {
  AlignmentRegister() = default;
  AlignmentRegister(const AlignmentRegister&) = default;
  AlignmentRegister& operator=(const AlignmentRegister&) = default;
  ~AlignmentRegister();

  uint32_t waiting_bytes = 0;
  isa::Origin last_store;
};

struct AddressRegister {
  uint32_t offset_bytes = 0;
};

}  // namespace aivsim::reg

namespace AscendC {
namespace Reg {

using AscendC::ReduceType;

enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };
enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };
enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };
enum class HighLowPart { LOWEST, HIGHEST };
enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class DataCopyMode { DATA_BLOCK_COPY };
enum class GatherMaskMode { NO_STORE_REG, STORE_REG };
enum class PairReduce { SUM };
enum class HistogramsBinType { BIN0, BIN1 };
enum class HistogramsType { FREQUENCY, ACCUMULATE };
enum class MemType { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };
enum class MaskPattern { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15 };
enum class MaskDist { DIST_NORM = 0, DIST_US = 1, DIST_DS = 2, DIST_PACK = 1 };

enum class LoadDist {
  DIST_NORM,
  DIST_BRC_B8,
  DIST_BRC_B16,
  DIST_BRC_B32,
  DIST_US_B8 = 6,
  DIST_US_B16,
  DIST_DS_B8,
  DIST_DS_B16,
  DIST_DINTLV_B8 = 11,
  DIST_DINTLV_B16,
  DIST_UNPACK_B8,
  DIST_UNPACK_B16,
  DIST_BLK,
  DIST_E2B_B16,
  DIST_E2B_B32,
  DIST_UNPACK_B32,
  DIST_DINTLV_B32,
  DIST_UNPACK4_B8,
};

enum class StoreDist {
  DIST_NORM_B8,
  DIST_NORM_B16,
  DIST_NORM_B32,
  DIST_FIRST_ELEMENT_B8,
  DIST_FIRST_ELEMENT_B16,
  DIST_FIRST_ELEMENT_B32,
  DIST_PACK_B16,
  DIST_PACK_B32,
  DIST_INTLV_B8,
  DIST_INTLV_B16,
  DIST_PACK_B64,
  DIST_INTLV_B32,
  DIST_PACK4_B32,
  DIST_NORM = 16,
};

struct DefaultType {};

struct CastTrait {
  RegLayout layoutMode = RegLayout::UNKNOWN;
  SatMode satMode = SatMode::UNKNOWN;
  MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
  RoundMode roundMode = RoundMode::UNKNOWN;
};

#define AIVSIM_SPECIFIC_MODE(Name, precision)       \
  struct Name##SpecificMode {                       \
    MaskMergeMode mrgMode = MaskMergeMode::ZEROING; \
    precision Name##Algo algo{};                    \
  }
AIVSIM_SPECIFIC_MODE(Exp, );
AIVSIM_SPECIFIC_MODE(Ln, );
AIVSIM_SPECIFIC_MODE(Log, );
AIVSIM_SPECIFIC_MODE(Log2, );
AIVSIM_SPECIFIC_MODE(Log10, );
AIVSIM_SPECIFIC_MODE(Div, bool precisionMode = false;);
AIVSIM_SPECIFIC_MODE(Sqrt, bool precisionMode = false;);
#undef AIVSIM_SPECIFIC_MODE

struct RegTrait {
  int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne{1}, RegTraitNumTwo{2};

// Kernels cast one RegTensor, or one of its halves, to another: so it holds nothing but its registers.
template <typename T, const RegTrait& Trait = RegTraitNumOne>
struct RegTensor : private aivsim::reg::LiveRegister {
  using ActualT = T;
  using RegType = aivsim::isa::VectorRegister;
  static constexpr RegTrait trait = Trait;
  static constexpr int REG_NUM = Trait.REG_NUM;

  RegType reg[REG_NUM] = {};
};

using MaskReg = aivsim::isa::MaskRegister;
using AddrReg = aivsim::reg::AddressRegister;
using UnalignReg = aivsim::reg::AlignmentRegister;
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

}  // namespace Reg

namespace MicroAPI = Reg;

// Two traits of the vendor's library that kernels borrow.
inline constexpr Reg::CastTrait layoutZMrgZ{.layoutMode = Reg::RegLayout::ZERO, .mrgMode = Reg::MaskMergeMode::ZEROING};
inline constexpr Reg::CastTrait LayoutZMrgZRndRSatNS{Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT,
                                                     Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};

}  // namespace AscendC
