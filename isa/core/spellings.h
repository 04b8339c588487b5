// What the vendor's compiler provides to every kernel, whatever its dialect: qualifiers, the 16-bit types, pipes and
// the raw synchronisation intrinsics.
#pragma once

#include <cstdint>

#include "isa/core/issue.h"

#define __global__
#define __aicore__
#define __vector__
#define __host__
#define __host_aicore__
#define __mix__(cubes, vectors)
#define __gm__
#define __ubuf__
#define __local_mem__
#define GM_ADDR __gm__ uint8_t*

using half = aivsim::isa::Float16;
using float16_t = aivsim::isa::Float16;
using bfloat16_t = aivsim::isa::BFloat16;
using float32_t = float;

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX = 10 };
enum event_t : int { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

namespace aivsim::isa {

constexpr Pipe to_pipe(pipe_t pipe) {
  switch (pipe) {
    case PIPE_S: return Pipe::s;
    case PIPE_V: return Pipe::v;
    case PIPE_M: return Pipe::m;
    case PIPE_MTE1: return Pipe::mte1;
    case PIPE_MTE2: return Pipe::mte2;
    case PIPE_MTE3: return Pipe::mte3;
    case PIPE_ALL: return Pipe::all;
    case PIPE_FIX: break;
  }
  return Pipe::fix;
}

}  // namespace aivsim::isa

inline int64_t get_block_idx() { return aivsim::isa::block_context().block; }
inline int64_t get_block_num() { return aivsim::isa::block_context().blocks; }
// A vector-only launch has one core to a block.
inline int64_t get_subblockid() { return 0; }
inline int64_t get_subblockdim() { return 1; }

namespace aivsim::isa {

// An object rather than a macro, since kernels also give these names to their own variables.
template <int64_t (*read)()>
struct BuiltinVariable {
  operator int64_t() const { return read(); }
};

}  // namespace aivsim::isa

inline constexpr aivsim::isa::BuiltinVariable<get_block_idx> block_idx;
inline constexpr aivsim::isa::BuiltinVariable<get_block_num> block_num;

inline void pipe_barrier(pipe_t pipe, aivsim::isa::Site site = aivsim::isa::Site::here()) {
  using namespace aivsim::isa;
  issue(Sync{SyncKind::barrier, to_pipe(pipe)}, {site, "pipe_barrier", AutoSync::excluded});
}

inline void set_flag(pipe_t source, pipe_t target, int64_t id, aivsim::isa::Site site = aivsim::isa::Site::here()) {
  using namespace aivsim::isa;
  issue(Sync{SyncKind::set_flag, to_pipe(source), to_pipe(target), id}, {site, "set_flag", AutoSync::excluded});
}

inline void wait_flag(pipe_t source, pipe_t target, int64_t id, aivsim::isa::Site site = aivsim::isa::Site::here()) {
  using namespace aivsim::isa;
  issue(Sync{SyncKind::wait_flag, to_pipe(source), to_pipe(target), id}, {site, "wait_flag", AutoSync::excluded});
}
