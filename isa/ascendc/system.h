// The kernel's surroundings: entry macros, which block it is, the chip's constants and the control state.
#pragma once

#include <cstdint>

#include "isa/ascendc/core_state.h"

#define __tiling_data_ptr__
#define __inout_pipe__(pipe)
#define __in_pipe__(pipe)
#define __out_pipe__(pipe)
#define ASCEND_IS_AIV (true)
#define ASCEND_IS_AIC (false)
#define ASCEND_IS_NOT_AIC (true)
#define ASCEND_IS_NOT_AIV (false)
// Every launch is of vector cores alone.
#define KERNEL_TASK_TYPE_DEFAULT(type)
#define KERNEL_TASK_TYPE(key, type)
#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

namespace aivsim::ascendc {

// Atomics off, normal mask mode, all lanes on.
void reset_modes(const Origin& origin);

}  // namespace aivsim::ascendc

namespace AscendC {

inline constexpr int32_t MIX = 0, AIC = 1, AIV = 2;
inline constexpr int32_t DEFAULT_BLK_NUM = aivsim::isa::kBlocksPerRepeat;
inline constexpr int32_t DEFAULT_BLK_STRIDE = 1;
inline constexpr uint8_t DEFAULT_REPEAT_STRIDE = aivsim::isa::kBlocksPerRepeat;
inline constexpr uint16_t ONE_BLK_SIZE = aivsim::isa::kBlockBytes;
inline constexpr uint16_t ONE_BLOCK_SIZE = ONE_BLK_SIZE;
inline constexpr uint16_t ONE_REPEAT_BYTE_SIZE = aivsim::isa::kRepeatBytes;
inline constexpr uint8_t MAX_REPEAT_TIMES = aivsim::ascendc::kMostRepeats;

// Constants of the compiler's target; a chip file with another size does not change them.
#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 3510
constexpr uint32_t TOTAL_UB_SIZE = 248 * 1024;
constexpr uint32_t TMP_UB_OFFSET = TOTAL_UB_SIZE;
#else
constexpr uint32_t TOTAL_UB_SIZE = 192 * 1024;
constexpr uint32_t TMP_UB_OFFSET = TOTAL_UB_SIZE - aivsim::ascendc::kScratchBytes;
#endif
static constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }

inline uint32_t GetRuntimeUBSize() { return aivsim::isa::block_context().ub_bytes; }
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }

inline int64_t GetBlockIdx() { return block_idx; }
inline int64_t GetBlockNum() { return block_num; }
inline int64_t GetSubBlockIdx() { return 0; }
inline int64_t GetSubBlockNum() { return 1; }
inline int64_t GetTaskRatio() { return 1; }
inline int64_t GetTaskRation() { return GetTaskRatio(); }

// Ticks of the chip's timer, which is slower than the core.
inline int64_t GetSystemCycle(AIVSIM_CALLER) {
  return static_cast<int64_t>(
      read_state(aivsim::isa::StateRegister::system_counter, aivsim::reg::origin(site, "GetSystemCycle")));
}

inline void InitSocState(AIVSIM_CALLER) { aivsim::ascendc::reset_modes(aivsim::reg::origin(site, "InitSocState")); }

// A launch passes only the user's part of the workspace, so there is no system part to set aside.
inline GM_ADDR GetUserWorkspace(GM_ADDR workspace) { return workspace; }
inline void SetSysWorkspace(GM_ADDR /*workspace*/) {}
inline void SetSysWorkspaceForce(GM_ADDR /*workspace*/) {}
// Every access is checked against its allocation, whatever range is declared.
inline void OOMCheckAddrRange(const void* /*data*/, uint64_t /*bytes*/) {}
// Launches run one after another, which is all the order that these ask for.
template <pipe_t = PIPE_MTE3, pipe_t = PIPE_FIX, bool = false>
void SetNextTaskStart() {}
template <bool = false>
void WaitPreTaskEnd() {}

enum class SaturationMode : uint8_t { FLOAT, FLOAT8, INT, CAST };

}  // namespace AscendC

namespace aivsim::ascendc {

void set_saturation(AscendC::SaturationMode mode, bool saturate, const Origin& origin);
bool saturates(AscendC::SaturationMode mode, const Origin& origin);

}  // namespace aivsim::ascendc

namespace AscendC {

template <SaturationMode Mode>
void SetSaturationFlag(bool saturate, AIVSIM_CALLER) {
  aivsim::ascendc::set_saturation(Mode, saturate, aivsim::reg::origin(site, "SetSaturationFlag"));
}

struct AscendCUtils {
  // How many lanes the last GatherMask kept.
  static int64_t GetRsvdCnt(AIVSIM_CALLER) {
    return static_cast<int64_t>(
        read_state(aivsim::isa::StateRegister::kept_lanes, aivsim::reg::origin(site, "GetRsvdCnt")));
  }
  // 1 keeps infinities, 0 saturates.
  static void SetOverflow(uint64_t keep_infinity, AIVSIM_CALLER) {
    SetSaturationFlag<SaturationMode::FLOAT>(keep_infinity == 0, site);
  }
};

template <SaturationMode Mode>
bool GetSaturationFlag(AIVSIM_CALLER) {
  return aivsim::ascendc::saturates(Mode, aivsim::reg::origin(site, "GetSaturationFlag"));
}

}  // namespace AscendC

inline constexpr int32_t g_coreType = AscendC::AIV;
