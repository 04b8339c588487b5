#include "isa/ascendc/buffers.h"

#include <algorithm>
#include <span>

namespace aivsim::ascendc {

using isa::FindingKind;
using isa::Severity;
using State = Buffer::State;

namespace {

Local whole(Buffer& buffer) {
  return {buffer.address, buffer.bytes, buffer.address + buffer.bytes, isa::ElementType::uint8, &buffer};
}

// Waits for one of a buffer's flags and, unless the buffer keeps it, gives the id back.
void consume(const Buffer& buffer, int8_t& flag, Route route, const Origin& origin) {
  if (flag == Buffer::kNoFlag) return;
  await_flag(route, flag, origin);
  if (buffer.fixed_flags) return;
  return_flag(route, flag, origin);
  flag = Buffer::kNoFlag;
}

void produce(const Buffer& buffer, int8_t& flag, Route route, const Origin& origin) {
  if (!buffer.fixed_flags) flag = take_flag(route, origin);
  raise_flag(route, flag, origin);
}

void await_free_flags(std::span<Buffer> buffers, const Origin& origin) {
  for (Buffer& buffer : buffers) {
    if (buffer.state != State::free) continue;
    if (buffer.fixed_flags) return_flag(buffer.forward, buffer.ready_flag, origin);
    buffer.fixed_flags = false;
    consume(buffer, buffer.free_flag, buffer.forward.reversed(), origin);
  }
}

}  // namespace

void Queue::adopt(Buffer* buffers, uint32_t count, const Origin& origin) {
  issue(isa::ScalarWork::buffer_setup, origin);
  require_vector_position(position_, origin);
  if (count == 0) stop(FindingKind::queue, origin, "a queue needs at least one buffer");
  *this = Queue(position_, forward_, depth_);
  buffers_ = buffers;
  count_ = count;
}

void Queue::set_up(uint32_t index, uint32_t address, uint32_t bytes, const Origin& origin) {
  if (index >= count_) stop(FindingKind::queue, origin, "the index is %u, but the queue has %u buffers", index, count_);
  const bool is_tbuf = forward_.source == isa::Pipe::all;
  Buffer& buffer = buffers_[index] = {address, bytes, is_tbuf ? State::held : State::free, forward_};
  if (depth_ != 0) return;
  buffer.ready_flag = take_flag(forward_, origin);
  produce(buffer, buffer.free_flag, forward_.reversed(), origin);
  buffer.fixed_flags = true;
}

void Queue::require_buffers(const Origin& origin) const {
  if (buffers_ == nullptr) stop(FindingKind::queue, origin, "the queue or buffer is used before InitBuffer");
}

Buffer& Queue::buffer_of(const Local& tensor, const Origin& origin) const {
  if (tensor.buffer == nullptr) stop(FindingKind::queue, origin, "the tensor did not come from AllocTensor or DeQue");
  Buffer& buffer = *tensor.buffer;
  if (std::ranges::none_of(std::span(buffers_, count_), [&](const Buffer& own) { return &own == &buffer; })) {
    report(FindingKind::queue, Severity::warning, origin, "the tensor at byte %u of UB belongs to another queue",
           buffer.address);
  }
  return buffer;
}

bool Queue::has_free_buffer() const {
  return std::ranges::count(std::span(buffers_, count_), State::free, &Buffer::state) > 0;
}

Local Queue::allocate(const Origin& origin) {
  issue(isa::ScalarWork::queue_call, origin);
  require_buffers(origin);
  for (uint32_t tried = 0; tried < count_; ++tried) {
    Buffer& buffer = buffers_[cursor_];
    cursor_ = cursor_ + 1 < count_ ? cursor_ + 1 : 0;
    if (buffer.state != State::free) continue;
    buffer.state = State::held;
    consume(buffer, buffer.free_flag, forward_.reversed(), origin);
    return whole(buffer);
  }
  stop(FindingKind::queue, origin,
       "no buffer of the queue is free (InitBuffer gave it %u), so the device would spin here for ever; a FreeTensor "
       "is missing",
       count_);
}

void Queue::push(const Local& tensor, Route route, const Origin& origin) {
  issue(isa::ScalarWork::queue_call, origin);
  Buffer& buffer = buffer_of(tensor, origin);
  if (depth_ > 0 && length_ == depth_) {
    stop(FindingKind::queue, origin, "the queue is full (its depth is %d); a DeQue is missing, or it needs more depth",
         depth_);
  }
  if (buffer.state == State::queued) stop(FindingKind::queue, origin, "the tensor is in a queue already");
  if (buffer.state == State::free) stop(FindingKind::queue, origin, "the tensor has been freed");
  buffer.state = State::queued;
  produce(buffer, buffer.ready_flag, route, origin);
  if (depth_ == 0) return;
  if (length_ == isa::kFlagIds) stop(FindingKind::queue, origin, "a queue holds at most %u tensors", isa::kFlagIds);
  waiting_[(head_ + length_++) % isa::kFlagIds] = &buffer;
}

Local Queue::pop(Route route, const Origin& origin) {
  issue(isa::ScalarWork::queue_call, origin);
  if (length_ == 0) {
    require_buffers(origin);
    stop(FindingKind::queue, origin, "the queue is empty; an EnQue is missing");
  }
  Buffer& buffer = *waiting_[head_];
  head_ = (head_ + 1) % isa::kFlagIds;
  --length_;
  if (buffer.state == State::queued) buffer.state = State::held;
  consume(buffer, buffer.ready_flag, route, origin);
  return whole(buffer);
}

void Queue::pop_in_place(const Local& tensor, const Origin& origin) {
  issue(isa::ScalarWork::queue_call, origin);
  if (depth_ != 0) stop(FindingKind::queue, origin, "DeQue(tensor) needs a queue of depth 0, not %d", depth_);
  Buffer& buffer = buffer_of(tensor, origin);
  if (buffer.state != State::queued) stop(FindingKind::queue, origin, "the tensor is not queued; an EnQue is missing");
  buffer.state = State::held;
  consume(buffer, buffer.ready_flag, forward_, origin);
}

void Queue::release(const Local& tensor, const Origin& origin) {
  issue(isa::ScalarWork::queue_call, origin);
  Buffer& buffer = buffer_of(tensor, origin);
  if (buffer.state == State::free) {
    return report(FindingKind::queue, Severity::error, origin, "the tensor at byte %u of UB is freed twice",
                  buffer.address);
  }
  if (buffer.state == State::queued) {
    report(FindingKind::queue, Severity::warning, origin, "the tensor is freed while it is still in the queue");
  }
  buffer.state = State::free;
  produce(buffer, buffer.free_flag, forward_.reversed(), origin);
}

void Queue::await_releases(const Origin& origin) { await_free_flags({buffers_, count_}, origin); }

Local Queue::view(const Origin& origin) const {
  require_buffers(origin);
  return whole(*buffers_);
}

Local Queue::view(int64_t byte_offset, int64_t bytes, const Origin& origin) const {
  const Local all = view(origin);
  const int64_t end = byte_offset + bytes;
  if (end > all.bytes) {
    report(FindingKind::bounds, Severity::warning, origin, "the tensor needs %lld bytes of a buffer that has %u",
           static_cast<long long>(end), all.bytes);
  }
  return all[byte_offset].first(bytes);
}

void BufferPool::cover(uint32_t begin, uint32_t end) {
  begin_ = next_ = begin;
  end_ = end;
  used_ = 0;
}

uint32_t BufferPool::take_bytes(int64_t bytes, const Origin& origin) {
  if (end_ == 0) stop(FindingKind::queue, origin, "the TBufPool is used before InitBufPool");
  if (bytes < 0 || bytes > end_ - next_) {
    stop(FindingKind::bounds, origin, "%lld bytes of UB are asked for, but only %u of %u are left",
         static_cast<long long>(bytes), end_ - next_, end_ - begin_);
  }
  const uint32_t address = next_;
  next_ += bytes;
  core_state().allocated_end = std::max(core_state().allocated_end, next_);
  return address;
}

Buffer* BufferPool::record(uint32_t index, const Origin& origin) {
  if (index >= max_buffers_) stop(FindingKind::queue, origin, "all %u buffers have been given out", max_buffers_);
  return buffers_ + index;
}

void BufferPool::set_records_used(uint32_t count, const Origin& origin) {
  if (count > 0) record(count - 1, origin);
  used_ = count;
}

void BufferPool::set_next_address(uint32_t address, const Origin& origin) {
  next_ = begin_;
  take_bytes(int64_t{address} - begin_, origin);
}

void BufferPool::give_buffers(Queue& queue, int64_t count, int64_t bytes, const Origin& origin) {
  const uint32_t buffers = isa::narrow_field(count, 8, "the number of buffers", origin);
  queue.adopt(record(used_, origin), buffers, origin);
  set_records_used(used_ + buffers, origin);
  const int64_t each = round_up_to_block(isa::narrow_field(bytes, 31, "the length", origin));
  const uint32_t address = take_bytes(buffers * each, origin);
  for (uint32_t i = 0; i < buffers; ++i) queue.set_up(i, address + i * each, each, origin);
}

void BufferPool::give_pool(BufferPool& pool, int64_t bytes, const BufferPool* shared, const Origin& origin) {
  issue(isa::ScalarWork::buffer_setup, origin);
  const int64_t rounded = round_up_to_block(bytes);
  if (shared != nullptr && rounded > shared->end_ - shared->begin_) {
    stop(FindingKind::bounds, origin, "the pool needs %lld bytes, but the one it shares has %u",
         static_cast<long long>(rounded), shared->end_ - shared->begin_);
  }
  const uint32_t address = shared != nullptr ? shared->begin_ : take_bytes(rounded, origin);
  pool.cover(address, address + rounded);
}

void BufferPool::reclaim(const Origin& origin) {
  await_free_flags({buffers_, used_}, origin);
  cover(begin_, end_);
}

}  // namespace aivsim::ascendc
