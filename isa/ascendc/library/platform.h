// What host code asks about the chip. The answers are those of the chip being simulated, whatever name is given.
#pragma once

#include <cstdint>

#include "isa/core/diagnostics.h"
#include "isa/core/host.h"

enum class NpuArch : uint32_t { DAV_1001 = 1001, DAV_2002 = 2002, DAV_2201 = 2201, DAV_3002 = 3002, DAV_3510 = 3510 };

namespace fe {
class PlatFormInfos;
}

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT };
enum class SocVersion {
  ASCEND910,
  ASCEND910B,
  ASCEND310P,
  ASCEND310B,
  ASCEND950,
  ASCEND910_95 = ASCEND950,
  ASCEND910_93 = 12
};
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

class PlatformAscendC {
 public:
  explicit PlatformAscendC(fe::PlatFormInfos* /*information*/) {}

  uint32_t GetCoreNum() const { return aivsim::isa::platform().cores; }
  uint32_t GetCoreNumAiv() const { return GetCoreNum(); }
  // Each cube core has two vector cores.
  uint32_t GetCoreNumAic() const { return GetCoreNum() / 2; }
  SocVersion GetSocVersion() const { return is_a2() ? SocVersion::ASCEND910B : SocVersion::ASCEND950; }
  NpuArch GetCurNpuArch() const { return is_a2() ? NpuArch::DAV_2201 : NpuArch::DAV_3510; }
  uint32_t GetVecRegLen() const { return is_a2() ? 0 : aivsim::isa::kRepeatBytes; }
  uint32_t GetLibApiWorkSpaceSize() const { return 16 << 20; }

  void ReserveLocalMemory(ReservedSize size) { reserved_bytes_ = 8U << 10 << static_cast<int>(size); }
  void GetCoreMemSize(CoreMemType type, uint64_t& size, aivsim::isa::Site site = aivsim::isa::Site::here()) const {
    using namespace aivsim::isa;
    size = type == CoreMemType::UB ? platform().ub_bytes - reserved_bytes_ : 0;
    if (type == CoreMemType::UB) return;
    report(FindingKind::unsupported, Severity::warning, {site, "GetCoreMemSize", AutoSync::excluded},
           "only the size of UB is known, so the answer is 0");
  }

 private:
  static bool is_a2() { return aivsim::isa::platform().generation == aivsim::isa::Generation::a2; }

  uint32_t reserved_bytes_ = 0;
};

class PlatformAscendCManager {
 public:
  static PlatformAscendC* GetInstance(const char* /*chip*/ = nullptr) {
    static PlatformAscendC instance(nullptr);
    return &instance;
  }
};

}  // namespace platform_ascendc
