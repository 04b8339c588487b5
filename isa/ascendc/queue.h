// TPipe, which divides UB into buffers, and the queues that pass those buffers from pipe to pipe with flags.
#pragma once

#include <cstdint>

#include "isa/ascendc/sync.h"

namespace aivsim::ascendc {

struct Buffer {
  static constexpr int8_t kNoFlag = -1;
  enum class State : uint8_t { free, held, queued };

  uint32_t address = 0, bytes = 0;
  State state = State::free;
  Route forward{};              // of the queue that owns it
  int8_t ready_flag = kNoFlag;  // raised by EnQue
  int8_t free_flag = kNoFlag;   // raised by FreeTensor
  bool fixed_flags = false;     // in a queue of depth 0 a buffer keeps its two ids
};

// The state of a TQue, TQueBind or TBuf.
class Queue {
 public:
  constexpr Queue(AscendC::TPosition position, Route forward, int32_t depth)
      : position_(position), forward_(forward), depth_(depth) {}

  Local allocate(const Origin& origin);
  void push(const Local& tensor, Route route, const Origin& origin);
  Local pop(Route route, const Origin& origin);
  // For depth 0, where the tensor itself is named.
  void pop_in_place(const Local& tensor, const Origin& origin);
  void release(const Local& tensor, const Origin& origin);
  void await_releases(const Origin& origin);
  // A part of a TBuf's buffer, or all of it.
  Local view(int64_t byte_offset, int64_t bytes, const Origin& origin) const;
  Local view(const Origin& origin) const;

  int32_t length() const { return length_; }
  bool has_free_buffer() const;

 private:
  friend class BufferPool;

  void require_buffers(const Origin& origin) const;
  Buffer& buffer_of(const Local& tensor, const Origin& origin) const;

  AscendC::TPosition position_;
  Route forward_;
  int32_t depth_;
  Buffer* buffers_ = nullptr;
  uint32_t count_ = 0, cursor_ = 0;
  Buffer* waiting_[isa::kFlagIds] = {};  // each holds a flag, so there can be no more
  int32_t head_ = 0, length_ = 0;
};

// A range of UB that is handed out from the bottom: all of it for a TPipe, a part for a TBufPool.
class BufferPool {
 public:
  static constexpr uint32_t kMaxBuffers = 64;

  explicit BufferPool(uint32_t max_buffers = kMaxBuffers) : max_buffers_(max_buffers) {}

  void cover(uint32_t begin, uint32_t end);
  void give_buffers(Queue& queue, int64_t count, int64_t bytes, const Origin& origin);
  // `shared`, if not null, is another pool whose place the new one takes too.
  void give_pool(BufferPool& pool, int64_t bytes, const BufferPool* shared, const Origin& origin);
  // Waits for the flags of the freed buffers and takes all buffers back.
  void reclaim(const Origin& origin);

 private:
  uint32_t take_bytes(int64_t bytes, const Origin& origin);

  uint32_t max_buffers_;
  uint32_t begin_ = 0, next_ = 0, end_ = 0;
  uint32_t used_ = 0;
  Buffer buffers_[kMaxBuffers];
};

constexpr Route route_between(AscendC::TPosition source, AscendC::TPosition target) {
  if (source == AscendC::TPosition::GM) return {isa::Pipe::mte2, isa::Pipe::v};
  if (target == AscendC::TPosition::GM) return {isa::Pipe::v, isa::Pipe::mte3};
  return {isa::Pipe::mte2, isa::Pipe::mte3};
}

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
    pool_.give_buffers(buffer.buffer_, 1, bytes, origin(site, "InitBuffer"));
    return true;
  }
  bool InitBufPool(PoolCalls& pool, int64_t bytes, AIVSIM_CALLER) {
    pool_.give_pool(pool.pool_, bytes, nullptr, origin(site, "InitBufPool"));
    return true;
  }
  bool InitBufPool(PoolCalls& pool, int64_t bytes, PoolCalls& shared, AIVSIM_CALLER) {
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
class TQueBind {
  static constexpr TPosition kPosition = Target == TPosition::GM ? Source : Target;
  static constexpr aivsim::ascendc::Route kRoute = aivsim::ascendc::route_between(Source, Target);

 public:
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

 private:
  friend class aivsim::ascendc::PoolCalls;

  aivsim::ascendc::Queue queue_{kPosition, kRoute, Depth};
};

template <TPosition Position, int32_t Depth, auto Config = 0>
class TQue : public TQueBind<Position == TPosition::VECIN ? TPosition::GM : Position,
                             Position == TPosition::VECOUT ? TPosition::GM : Position, Depth, Config> {};

// One buffer that nothing synchronises.
template <TPosition Position = TPosition::LCM>
class TBuf {
 public:
  template <typename T>
  LocalTensor<T> Get(AIVSIM_CALLER) const {
    return LocalTensor<T>(buffer_.view(aivsim::reg::origin(site, "Get")), Position);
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
  friend class aivsim::ascendc::PoolCalls;

  template <typename T>
  LocalTensor<T> part(int64_t size, uint32_t byte_offset, const aivsim::isa::Origin& origin) const {
    return LocalTensor<T>(buffer_.view(byte_offset, size * bits(aivsim::isa::element_type_of<T>()) / 8, origin),
                          Position);
  }

  aivsim::ascendc::Queue buffer_{Position, {}, 1};
};

template <TPosition Position, uint32_t MaxBuffers = 4>
class TBufPool : public aivsim::ascendc::PoolCalls {
 public:
  TBufPool() : PoolCalls(MaxBuffers) {}

  void Reset(AIVSIM_CALLER) { pool_.reclaim(aivsim::reg::origin(site, "Reset")); }
};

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
