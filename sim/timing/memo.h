// Answers kept by the few words that they depend on. Kernels repeat the same instructions on the same buffers, tile
// after tile and core after core, so most of what the machine works out it has worked out before.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <deque>
#include <limits>
#include <utility>
#include <vector>

namespace aivsim::timing {

// Of each kind. A kernel that has more in its loop works each out anew.
inline constexpr size_t kMostPlans = 8192;

constexpr uint64_t two_words(uint32_t low, uint32_t high) { return uint64_t{high} << 32 | low; }

// Up to eight bytes or enumerators.
constexpr uint64_t packed_bytes(auto... fields) {
  uint64_t word = 0, shift = 0;
  ((word |= uint64_t{static_cast<uint8_t>(fields)} << shift, shift += 8), ...);
  return word;
}

// The standard's hash maps take several times as long to find an answer as the rest of a flag instruction takes.
template <size_t kWords, typename Value>
class Memo {
 public:
  using Key = std::array<uint64_t, kWords>;
  static constexpr size_t kUnlimited = std::numeric_limits<size_t>::max();

  // A full one forgets everything. Until then, values stay where they are. One without capacity never finds anything.
  explicit Memo(size_t capacity) : capacity_(capacity) {}
  Memo(const Memo&) = delete;
  Memo& operator=(const Memo&) = delete;
  ~Memo() = default;

  // Tries first what came next the last time round. `key` is called for its value, perhaps again.
  template <typename MakeKey>
  [[gnu::always_inline]] Value* find(MakeKey key) {
    for (Entry* const guess : *successors_) {
      if (guess == nullptr || !equal(guess->key, key())) continue;
      successors_ = &guess->successors;
      return &guess->value;
    }
    return search(key);
  }

  [[gnu::noinline]] Value& add(Key key, Value value) {
    if (entries_.size() >= capacity_) {
      entries_.clear();
      successors_ = &(first_ = {});
      index(kFewestSlots);
    }
    Entry& added = entries_.emplace_back(Entry{key, {}, std::move(value)});
    if (capacity_ > 0) entries_.size() * kSlotsPerEntry > slots_.size() ? index(2 * slots_.size()) : enter(added);
    return added.value;
  }

 private:
  static constexpr size_t kFewestSlots = 256, kSlotsPerEntry = 8;

  struct Entry;
  // Two, since a loop with two buffers goes on from a shared line in two ways.
  using Successors = std::array<Entry*, 2>;
  struct Entry {
    Key key;
    Successors successors;
    Value value;
  };

  // Unrolled, so that a key which was just put together stays in registers.
  [[gnu::always_inline]] static bool equal(const Key& a, const Key& b) {
    return [&]<size_t... i>(std::index_sequence<i...>)
               __attribute__((always_inline)) { return ((a[i] == b[i]) && ...); }(std::make_index_sequence<kWords>());
  }
  [[gnu::always_inline]] size_t first_slot(const Key& key) const {
    const uint64_t sum = [&]<size_t... i>(std::index_sequence<i...>) __attribute__((always_inline)) {
      return (std::rotl(key[i], i * 23 % 64) + ...);
    }(std::make_index_sequence<kWords>());
    return (sum ^ sum >> 32) * 0x9e3779b97f4a7c15 >> 32 & mask_;
  }

  template <typename MakeKey>
  [[gnu::noinline]] Value* search(MakeKey make_key) {
    const Key key = make_key();
    for (size_t slot = first_slot(key); slots_[slot] != nullptr; slot = (slot + 1) & mask_) {
      Entry* const entry = slots_[slot];
      if (!equal(entry->key, key)) continue;
      *successors_ = {entry, (*successors_)[0]};
      successors_ = &entry->successors;
      return &entry->value;
    }
    return nullptr;
  }

  void enter(Entry& entry) {
    size_t slot = first_slot(entry.key);
    while (slots_[slot] != nullptr) slot = (slot + 1) & mask_;
    slots_[slot] = &entry;
  }
  void index(size_t slots) {
    slots_.assign(slots, nullptr);
    mask_ = slots - 1;
    for (Entry& entry : entries_) enter(entry);
  }

  Successors first_{}, *successors_ = &first_;
  size_t capacity_;
  std::deque<Entry> entries_;
  std::vector<Entry*> slots_ = std::vector<Entry*>(kFewestSlots);
  size_t mask_ = kFewestSlots - 1;
};

}  // namespace aivsim::timing
