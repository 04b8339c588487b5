#pragma once

#include <cstddef>
#include <vector>

namespace aivsim::timing {

// A queue in one reused array.
template <typename T>
class Fifo {
 public:
  bool empty() const { return head_ == tail_; }
  size_t size() const { return tail_ - head_; }
  const T& front() const { return ring_[head_ & mask_]; }
  T& operator[](size_t i) { return ring_[(head_ + i) & mask_]; }
  T& back() { return ring_[(tail_ - 1) & mask_]; }
  void pop() { ++head_; }
  void clear() { head_ = tail_; }

  T& push() {
    if (size() == mask_ + 1) grow();
    return ring_[tail_++ & mask_];
  }

 private:
  [[gnu::noinline]] void grow() {
    std::vector<T> larger(2 * ring_.size());
    for (size_t n = head_; n != tail_; ++n) larger[n & (larger.size() - 1)] = ring_[n & mask_];
    ring_.swap(larger);
    mask_ = ring_.size() - 1;
  }

  std::vector<T> ring_ = std::vector<T>(4);
  size_t head_ = 0, tail_ = 0, mask_ = 3;
};

}  // namespace aivsim::timing
