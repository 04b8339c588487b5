// The bookkeeping behind TPipe, its pools and its queues.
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

  // Takes `count` records, each of which must then be set up.
  void adopt(Buffer* buffers, uint32_t count, const Origin& origin);
  void set_up(uint32_t index, uint32_t address, uint32_t bytes, const Origin& origin);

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

  explicit BufferPool(uint32_t max_buffers = kMaxBuffers)
      : max_buffers_(max_buffers < kMaxBuffers ? max_buffers : kMaxBuffers) {}

  void cover(uint32_t begin, uint32_t end);
  void give_buffers(Queue& queue, int64_t count, int64_t bytes, const Origin& origin);
  // `shared`, if not null, is another pool whose place the new one takes too.
  void give_pool(BufferPool& pool, int64_t bytes, const BufferPool* shared, const Origin& origin);
  // Waits for the flags of the freed buffers and takes all buffers back.
  void reclaim(const Origin& origin);

  // For a pool that the kernel writes itself.
  uint32_t next_address() const { return next_; }
  uint32_t records_used() const { return used_; }
  Buffer* record(uint32_t index, const Origin& origin);
  void set_next_address(uint32_t address, const Origin& origin);
  void set_records_used(uint32_t count, const Origin& origin);

 private:
  uint32_t take_bytes(int64_t bytes, const Origin& origin);

  uint32_t max_buffers_;
  uint32_t begin_ = 0, next_ = 0, end_ = 0;
  uint32_t used_ = 0;
  Buffer buffers_[kMaxBuffers];
};

}  // namespace aivsim::ascendc
