// Ordering between cores. The vendor builds most of these on counters that the cores poll in a zeroed workspace; here
// they are the machine's own barrier and signals, and the workspaces are only checked.
#pragma once

#include <cstdint>

#include "isa/ascendc/tensor.h"

namespace aivsim::ascendc {

void software_barrier(const Local& workspace, int64_t cores, const Origin& origin);
// SyncKind::signal or SyncKind::await, on one of the counters that belong to `block`.
void use_block_event(isa::SyncKind kind, int64_t block, int64_t event, const Origin& origin);
// The same, on the counter with which a block lets the next one go on.
void use_turn(isa::SyncKind kind, const Origin& origin);

// Some cores wait until others have arrived.
struct Group {
  void meet(isa::SyncKind kind, uint32_t member, const Origin& origin) const;

  const uint8_t* workspace;
  uint32_t arrivers, waiters;
};

}  // namespace aivsim::ascendc

namespace AscendC {

template <bool AivOnly = true>
void SyncAll(AIVSIM_CALLER) {
  issue(aivsim::isa::Sync{.kind = aivsim::isa::SyncKind::sync_all}, aivsim::reg::origin(site, "SyncAll"));
}

// Among the first `cores` blocks; 0 means all.
template <bool AivOnly = true>
void SyncAll(const GlobalTensor<int32_t>& /*counters*/, const LocalTensor<int32_t>& workspace, int64_t cores = 0,
             AIVSIM_CALLER) {
  aivsim::ascendc::software_barrier(workspace, cores, aivsim::reg::origin(site, "SyncAll"));
}

template <bool AivOnly = true>
void IBSet(const GlobalTensor<int32_t>& /*counters*/, const LocalTensor<int32_t>& /*workspace*/, int64_t block,
           int64_t event, AIVSIM_CALLER) {
  aivsim::ascendc::use_block_event(aivsim::isa::SyncKind::signal, block, event, aivsim::reg::origin(site, "IBSet"));
}

template <bool AivOnly = true>
void IBWait(const GlobalTensor<int32_t>& /*counters*/, const LocalTensor<int32_t>& /*workspace*/, int64_t block,
            int64_t event, AIVSIM_CALLER) {
  aivsim::ascendc::use_block_event(aivsim::isa::SyncKind::await, block, event, aivsim::reg::origin(site, "IBWait"));
}

inline void InitDetermineComputeWorkspace(const GlobalTensor<int32_t>& /*counters*/,
                                          const LocalTensor<int32_t>& /*workspace*/, AIVSIM_CALLER) {
  issue(aivsim::isa::Sync{.kind = aivsim::isa::SyncKind::barrier},
        aivsim::reg::origin(site, "InitDetermineComputeWorkspace"));
}

inline void WaitPreBlock(const GlobalTensor<int32_t>& /*counters*/, const LocalTensor<int32_t>& /*workspace*/,
                         AIVSIM_CALLER) {
  aivsim::ascendc::use_turn(aivsim::isa::SyncKind::await, aivsim::reg::origin(site, "WaitPreBlock"));
}

inline void NotifyNextBlock(const GlobalTensor<int32_t>& /*counters*/, const LocalTensor<int32_t>& /*workspace*/,
                            AIVSIM_CALLER) {
  aivsim::ascendc::use_turn(aivsim::isa::SyncKind::signal, aivsim::reg::origin(site, "NotifyNextBlock"));
}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE };

template <PipeMode>
class GroupBarrier {
 public:
  GroupBarrier(GM_ADDR workspace, uint32_t arrivers, uint32_t waiters) : group_{workspace, arrivers, waiters} {}

  void Arrive(uint32_t index, AIVSIM_CALLER) {
    group_.meet(aivsim::isa::SyncKind::signal, index, aivsim::reg::origin(site, "GroupBarrier::Arrive"));
  }
  void Wait(uint32_t index, AIVSIM_CALLER) {
    group_.meet(aivsim::isa::SyncKind::await, index, aivsim::reg::origin(site, "GroupBarrier::Wait"));
  }
  uint64_t GetWorkspaceLen() const {
    constexpr uint64_t kBytesPerCore = 512;
    return kBytesPerCore * (group_.arrivers > group_.waiters ? group_.arrivers : group_.waiters);
  }

 private:
  aivsim::ascendc::Group group_;
};

}  // namespace AscendC
