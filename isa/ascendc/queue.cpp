#include "isa/ascendc/queue.h"

#include <cstring>

#include "isa/ascendc/system.h"

namespace AscendC {

using namespace aivsim::ascendc;

TPipe::TPipe(Site site) : PoolCalls(BufferPool::kMaxBuffers), made_at_(site) { Init(site); }

TPipe::~TPipe() {
  if (!destroyed_) Destroy(made_at_);
}

void TPipe::Init(Site site) {
  const Origin call = origin(site, "TPipe");
  issue(aivsim::isa::ScalarWork::buffer_setup, call);
  reset_modes(call);
  pool_.cover(0, aivsim::isa::block_context().ub_bytes);
  destroyed_ = false;
  CoreState& core = core_state();
  core.pipe = this;
  core.allocated_end = 0;
  std::memset(core.taken_flags, 0, sizeof core.taken_flags);
}

void TPipe::Reset(Site site) {
  pool_.reclaim(origin(site, "Reset"));
  Init(site);
}

void TPipe::DestroyWithoutPipeAll(Site site) {
  pool_.reclaim(origin(site, "TPipe::Destroy"));
  destroyed_ = true;
  if (core_state().pipe != this) return;
  core_state().pipe = nullptr;
  core_state().allocated_end = 0;
}

void TPipe::Destroy(Site site) {
  DestroyWithoutPipeAll(site);
  barrier(aivsim::isa::Pipe::all, origin(site, "TPipe::Destroy"));
}

}  // namespace AscendC
