// Names of the vendor's API for hardware that is not simulated. A call is refused when it executes, so a kernel may
// still mention it in a branch that only a cube core takes. The cube's types and SIMT code do not compile.
#pragma once

#include <cstdint>

#include "isa/ascendc/tensor.h"

namespace aivsim::ascendc {

struct AnyArgument {
  AnyArgument() = default;
  template <typename T>
  AnyArgument(const T& /*ignored*/) {}
};

}  // namespace aivsim::ascendc

#define AIVSIM_REFUSED(Name, reason)                                                           \
  template <typename = void, auto...>                                                          \
  [[noreturn]] void Name(aivsim::ascendc::AnyArgument = {}, aivsim::ascendc::AnyArgument = {}, \
                         aivsim::ascendc::AnyArgument = {}, aivsim::ascendc::AnyArgument = {}, \
                         aivsim::ascendc::AnyArgument = {}, AIVSIM_CALLER) {                   \
    stop(aivsim::isa::FindingKind::unsupported, aivsim::reg::origin(site, #Name), reason);     \
  }
#define AIVSIM_CUBE_CALL(Name) AIVSIM_REFUSED(Name, "it runs on the cube core, which is not simulated")
#define AIVSIM_SORTING_CALL(Name) AIVSIM_REFUSED(Name, "the sorting instructions are not simulated")
#define AIVSIM_SIMT __attribute__((unavailable("SIMT code is not simulated")))

namespace AscendC {

AIVSIM_CUBE_CALL(Mmad)
AIVSIM_CUBE_CALL(MmadWithSparse)
AIVSIM_CUBE_CALL(LoadData)
AIVSIM_CUBE_CALL(LoadDataWithTranspose)
AIVSIM_CUBE_CALL(LoadDataWithSparse)
AIVSIM_CUBE_CALL(Fixpipe)
AIVSIM_CUBE_CALL(Gemm)
AIVSIM_CUBE_CALL(Conv2D)
AIVSIM_CUBE_CALL(InitConstValue)
AIVSIM_CUBE_CALL(SetFmatrix)
AIVSIM_CUBE_CALL(SetHF32Mode)
AIVSIM_CUBE_CALL(SetFixpipeNz2ndFlag)
AIVSIM_CUBE_CALL(SetFixpipePreQuantFlag)
AIVSIM_SORTING_CALL(Concat)
AIVSIM_SORTING_CALL(Extract)
AIVSIM_SORTING_CALL(Sort)
AIVSIM_SORTING_CALL(Sort32)
AIVSIM_SORTING_CALL(GetMrgSortResult)
AIVSIM_SORTING_CALL(MrgSort)

struct MrgSort4Info {
  MrgSort4Info() = default;
  MrgSort4Info(const uint16_t lengths[4], bool stop_when_exhausted, uint16_t lists, uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(stop_when_exhausted),
        validBit(lists),
        repeatTimes(repeats) {}

  uint16_t elementLengths[4] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0, repeatTimes = 1;
};
template <typename T>
struct MrgSortSrcList {
  LocalTensor<T> src1, src2, src3, src4;
};

struct MmadParams {
  uint16_t m = 0, n = 0, k = 0;
  uint8_t unitFlag = 0;
  bool cmatrixSource = false, cmatrixInitVal = true, isBias = false;
};

template <uint8_t Mode, pipe_t Pipe>
[[noreturn]] void CrossCoreSetFlag(uint16_t /*id*/, AIVSIM_CALLER) {
  stop(aivsim::isa::FindingKind::unsupported, aivsim::reg::origin(site, "CrossCoreSetFlag"),
       "the flags between the cube and vector cores are not simulated; SyncAll and IBSet are");
}

template <uint8_t Mode = 0, pipe_t Pipe = PIPE_S>
[[noreturn]] void CrossCoreWaitFlag(uint16_t /*id*/, AIVSIM_CALLER) {
  stop(aivsim::isa::FindingKind::unsupported, aivsim::reg::origin(site, "CrossCoreWaitFlag"),
       "the flags between the cube and vector cores are not simulated; SyncAll and IBWait are");
}

namespace Simt {

struct AIVSIM_SIMT Dim3{};
template <auto Function, typename... Arguments>
AIVSIM_SIMT void VF_CALL(Arguments...);
template <int Axis = 0>
AIVSIM_SIMT uint32_t GetThreadIdx();
template <int Axis = 0>
AIVSIM_SIMT uint32_t GetThreadNum();

}  // namespace Simt
}  // namespace AscendC

[[noreturn]] inline uint64_t get_para_base(AIVSIM_CALLER) {
  stop(aivsim::isa::FindingKind::unsupported, aivsim::reg::origin(site, "get_para_base"),
       "a launch's arguments are passed as a function's, so they have no block in memory");
}

#undef AIVSIM_REFUSED
#undef AIVSIM_CUBE_CALL
#undef AIVSIM_SORTING_CALL
#undef AIVSIM_SIMT

// The preprocessor's errors come first, so these are not buried under the errors that follow from them.
#define AIVSIM_PRAGMA(text) _Pragma(#text)
#define AIVSIM_ERROR(text) AIVSIM_PRAGMA(GCC error #text)
#define AIVSIM_FOR_CUBE(Name) AIVSIM_ERROR(Name is for the cube core and is not simulated)
#define __cube__ AIVSIM_FOR_CUBE(__cube__)
#define __kfc_workspace__ AIVSIM_FOR_CUBE(__kfc_workspace__)
#define MatmulType AIVSIM_FOR_CUBE(MatmulType)
#define TCubeTiling AIVSIM_FOR_CUBE(TCubeTiling)
#define Nd2NzParams AIVSIM_FOR_CUBE(Nd2NzParams)
#define Nz2NdParamsFull AIVSIM_FOR_CUBE(Nz2NdParamsFull)
#define LoadData2DParams AIVSIM_FOR_CUBE(LoadData2DParams)
#define LoadData2DParamsV2 AIVSIM_FOR_CUBE(LoadData2DParamsV2)
#define LoadData2dTransposeParams AIVSIM_FOR_CUBE(LoadData2dTransposeParams)
#define FixpipeParamsV220 AIVSIM_FOR_CUBE(FixpipeParamsV220)
