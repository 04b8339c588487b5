// TPipe, which divides UB into buffers, and the queues that pass those buffers from pipe to pipe with flags.
#pragma once

#include <cstdint>

#include "isa/ascendc/buffers.h"

namespace aivsim::ascendc {

constexpr Route route_between(AscendC::TPosition source, AscendC::TPosition target) {
  if (source == AscendC::TPosition::GM) return {isa::Pipe::mte2, isa::Pipe::v};
  if (target == AscendC::TPosition::GM) return {isa::Pipe::v, isa::Pipe::mte3};
  return {isa::Pipe::mte2, isa::Pipe::mte3};
}

// What the queues and TBuf share: the calls with which a kernel's own pool gives them buffers.
class BufferOwner {
 public:
  void InitStartBufHandle(Buffer* first, uint32_t count, uint32_t /*bytes*/, AIVSIM_CALLER) {
    queue_.adopt(first, count, origin(site, "InitStartBufHandle"));
  }
  void InitBufHandle(const void* /*pool*/, uint32_t index, Buffer* /*first*/, uint32_t address, uint32_t bytes,
                     AIVSIM_CALLER) {
    queue_.set_up(index, address, bytes, origin(site, "InitBufHandle"));
  }

 protected:
  friend class PoolCalls;

  constexpr explicit BufferOwner(const Queue& queue) : queue_(queue) {}

  Queue queue_;
};

// The calls that TPipe and TBufPool share.
class PoolCalls {
 public:
  template <typename Que>
  bool InitBuffer(Que& queue, int64_t count, int64_t bytes, AIVSIM_CALLER) {
    pool_.give_buffers(queue.queue_, count, bytes, origin(site, "InitBuffer"));
    return true;
  }
  template <typename Buf>
  bool InitBuffer(Buf& buffer, int64_t bytes, AIVSIM_CALLER) {
    pool_.give_buffers(buffer.queue_, 1, bytes, origin(site, "InitBuffer"));
    return true;
  }
  template <typename Pool>
  bool InitBufPool(Pool& pool, int64_t bytes, AIVSIM_CALLER) {
    pool_.give_pool(pool.pool_, bytes, nullptr, origin(site, "InitBufPool"));
    return true;
  }
  template <typename Pool, typename Shared>
  bool InitBufPool(Pool& pool, int64_t bytes, Shared& shared, AIVSIM_CALLER) {
    pool_.give_pool(pool.pool_, bytes, &shared.pool_, origin(site, "InitBufPool"));
    return true;
  }

 protected:
  explicit PoolCalls(uint32_t max_buffers) : pool_(max_buffers) {}

  BufferPool pool_;
};

}  // namespace aivsim::ascendc

namespace AscendC {

// The last parameter configures the cube core's queues.
template <TPosition Source, TPosition Target, int32_t Depth, auto = 0>
class TQueBind : public aivsim::ascendc::BufferOwner {
  static constexpr TPosition kPosition = Target == TPosition::GM ? Source : Target;
  static constexpr aivsim::ascendc::Route kRoute = aivsim::ascendc::route_between(Source, Target);

 public:
  TQueBind() : BufferOwner({kPosition, kRoute, Depth}) {}

  template <typename T>
  LocalTensor<T> AllocTensor(AIVSIM_CALLER) {
    return LocalTensor<T>(queue_.allocate(aivsim::reg::origin(site, "AllocTensor")), kPosition);
  }
  template <typename T>
  void AllocTensor(LocalTensor<T>& tensor, AIVSIM_CALLER) {
    tensor = AllocTensor<T>(site);
  }

  template <TPosition From, TPosition To, typename T>
  bool EnQue(const LocalTensor<T>& tensor, AIVSIM_CALLER) {
    queue_.push(tensor, aivsim::ascendc::route_between(From, To), aivsim::reg::origin(site, "EnQue"));
    return true;
  }
  template <typename T>
  bool EnQue(const LocalTensor<T>& tensor, AIVSIM_CALLER) {
    return EnQue<Source, Target>(tensor, site);
  }

  template <TPosition From, TPosition To, typename T>
  LocalTensor<T> DeQue(AIVSIM_CALLER) {
    return LocalTensor<T>(queue_.pop(aivsim::ascendc::route_between(From, To), aivsim::reg::origin(site, "DeQue")),
                          kPosition);
  }
  template <typename T>
  LocalTensor<T> DeQue(AIVSIM_CALLER) {
    return DeQue<Source, Target, T>(site);
  }
  template <typename T>
  void DeQue(LocalTensor<T>& tensor, AIVSIM_CALLER) {
    queue_.pop_in_place(tensor, aivsim::reg::origin(site, "DeQue"));
  }

  template <typename T>
  void FreeTensor(const LocalTensor<T>& tensor, AIVSIM_CALLER) {
    queue_.release(tensor, aivsim::reg::origin(site, "FreeTensor"));
  }
  void FreeAllEvent(AIVSIM_CALLER) { queue_.await_releases(aivsim::reg::origin(site, "FreeAllEvent")); }

  bool HasTensorInQue() const { return queue_.length() > 0; }
  int32_t GetTensorCountInQue() const { return queue_.length(); }
  bool VacantInQue() const { return queue_.length() < Depth; }
  bool HasIdleBuffer() const { return queue_.has_free_buffer(); }
};

template <TPosition Position, int32_t Depth, auto Config = 0>
class TQue : public TQueBind<Position == TPosition::VECIN ? TPosition::GM : Position,
                             Position == TPosition::VECOUT ? TPosition::GM : Position, Depth, Config> {};

// One buffer that nothing synchronises.
template <TPosition Position = TPosition::LCM>
class TBuf : public aivsim::ascendc::BufferOwner {
 public:
  TBuf() : BufferOwner({Position, {}, 1}) {}

  template <typename T>
  LocalTensor<T> Get(AIVSIM_CALLER) const {
    return LocalTensor<T>(queue_.view(aivsim::reg::origin(site, "Get")), Position);
  }
  template <typename T>
  LocalTensor<T> Get(uint32_t size, AIVSIM_CALLER) const {
    return part<T>(size, 0, aivsim::reg::origin(site, "Get"));
  }
  template <typename T>
  LocalTensor<T> GetWithOffset(uint32_t size, uint32_t byte_offset, AIVSIM_CALLER) const {
    return part<T>(size, byte_offset, aivsim::reg::origin(site, "GetWithOffset"));
  }

  // The queue's calls, so that one can stand in for the other. They set no flags.
  template <typename T>
  LocalTensor<T> AllocTensor(AIVSIM_CALLER) const {
    return Get<T>(site);
  }
  template <typename T>
  LocalTensor<T> DeQue(AIVSIM_CALLER) const {
    return Get<T>(site);
  }
  template <typename T>
  bool EnQue(const LocalTensor<T>& /*tensor*/) const {
    return true;
  }
  template <typename T>
  void FreeTensor(const LocalTensor<T>& /*tensor*/) const {}

 private:
  template <typename T>
  LocalTensor<T> part(int64_t size, uint32_t byte_offset, const aivsim::isa::Origin& origin) const {
    return LocalTensor<T>(queue_.view(byte_offset, size * bits(aivsim::isa::element_type_of<T>()) / 8, origin),
                          Position);
  }
};

template <TPosition Position, uint32_t MaxBuffers = 4>
class TBufPool : public aivsim::ascendc::PoolCalls {
 public:
  TBufPool() : PoolCalls(MaxBuffers) {}

  void Reset(AIVSIM_CALLER) { pool_.reclaim(aivsim::reg::origin(site, "Reset")); }
};

using TBufHandle = aivsim::ascendc::Buffer*;

class TPipe : public aivsim::ascendc::PoolCalls {
 public:
  TPipe(AIVSIM_CALLER);
  TPipe(const TPipe&) = delete;
  TPipe& operator=(const TPipe&) = delete;
  ~TPipe();

  void Init(AIVSIM_CALLER);
  void Reset(AIVSIM_CALLER);
  void Destroy(AIVSIM_CALLER);
  void DestroyWithoutPipeAll(AIVSIM_CALLER);

  template <HardEvent Event>
  TEventID AllocEventID(AIVSIM_CALLER) {
    return take_flag(aivsim::ascendc::route_of(Event), aivsim::reg::origin(site, "AllocEventID"));
  }
  template <HardEvent Event>
  void ReleaseEventID(int64_t id, AIVSIM_CALLER) {
    return_flag(aivsim::ascendc::route_of(Event), id, aivsim::reg::origin(site, "ReleaseEventID"));
  }
  template <HardEvent Event>
  TEventID FetchEventID(AIVSIM_CALLER) {
    return FetchEventID(Event, site);
  }
  TEventID FetchEventID(HardEvent event, AIVSIM_CALLER) {
    return lowest_free_flag(aivsim::ascendc::route_of(event), aivsim::reg::origin(site, "FetchEventID"));
  }

 private:
  aivsim::isa::Site made_at_;  // also stands for the end of its life, which has no line
  bool destroyed_ = false;
};

}  // namespace AscendC

// Null if no TPipe is alive.
inline AscendC::TPipe* GetTPipePtr() { return aivsim::ascendc::core_state().pipe; }

namespace AscendC {
using ::GetTPipePtr;
}

// Inside a class, makes it a pool to which InitBufPool can give a range, and which the class divides as it likes.
#define EXTERN_IMPL_BUFPOOL(Pool, position, max_buffers)                               \
 public:                                                                               \
  void Init() { pool_.cover(0, 0); }                                                   \
  void Reset(AIVSIM_CALLER) { pool_.reclaim(::aivsim::reg::origin(site, "Reset")); }   \
  ::AscendC::TBufHandle GetBufHandle(uint8_t index, AIVSIM_CALLER) {                   \
    return pool_.record(index, ::aivsim::reg::origin(site, "GetBufHandle"));           \
  }                                                                                    \
  uint32_t GetCurAddr() const { return pool_.next_address(); }                         \
  void SetCurAddr(uint32_t address, AIVSIM_CALLER) {                                   \
    pool_.set_next_address(address, ::aivsim::reg::origin(site, "SetCurAddr"));        \
  }                                                                                    \
  uint8_t GetCurBufSize() const { return static_cast<uint8_t>(pool_.records_used()); } \
  void SetCurBufSize(uint8_t count, AIVSIM_CALLER) {                                   \
    pool_.set_records_used(count, ::aivsim::reg::origin(site, "SetCurBufSize"));       \
  }                                                                                    \
                                                                                       \
 private:                                                                              \
  friend class ::aivsim::ascendc::PoolCalls;                                           \
  ::aivsim::ascendc::BufferPool pool_{max_buffers};
