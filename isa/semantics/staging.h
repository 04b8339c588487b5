// Rules take plain spans of a few working types. A source that is a scalar, or of a 16-bit floating type, is made into
// such a span here, one chunk at a time.
#pragma once

#include <algorithm>

#include "isa/core/opcode.h"
#include "isa/semantics/host_vectors.h"
#include "isa/semantics/short_floats.h"

namespace aivsim::semantics {

// Small enough that a few chunks stay in the host's first cache.
inline constexpr size_t kChunkLanes = 512;

struct alignas(64) Chunk {
  uint8_t bytes[kChunkLanes * sizeof(uint64_t)];
};

template <typename Visit>
void for_each_chunk(size_t lanes, Visit visit) {
  for (size_t first = 0; first < lanes; first += kChunkLanes) visit(first, std::min(kChunkLanes, lanes - first));
}

void fill_lanes(void* dst, uint64_t value, uint32_t lane_bytes, size_t lanes);

struct Treatment {
  bool widen = false;  // to float
  bool flush = false;  // subnormals to zero
};

class StagedSource {
 public:
  // `slot` says which source this is. `lanes` is the length of the whole operation.
  StagedSource(const isa::Operation& operation, isa::ScalarSlot slot, const void* data, size_t lanes,
               Treatment treatment)
      : data_(data), type_(operation.type), treatment_(treatment), is_scalar_(operation.scalar_slot == slot) {
    if (!is_scalar_) return;
    const auto value = load_lane<uint64_t>(treat(&operation.scalar, 1), 0);
    fill_lanes(chunk_.bytes, value, treatment.widen ? sizeof(float) : bytes(type_), std::min(lanes, kChunkLanes));
  }

  const void* at(size_t first, size_t lanes) {
    if (is_scalar_) return chunk_.bytes;
    return data_ != nullptr ? treat(advance(data_, first * bytes(type_)), lanes) : nullptr;
  }

 private:
  const void* treat(const void* source, size_t lanes) {
    if (treatment_.flush) {
      uint8_t* flushed = chunk_.bytes + sizeof chunk_.bytes / 2;
      flush_subnormals(type_, flushed, source, lanes);
      source = flushed;
    }
    if (!treatment_.widen) return source;
    widen(type_, chunk_.bytes, source, lanes);
    return chunk_.bytes;
  }

  Chunk chunk_;
  const void* data_;
  isa::ElementType type_;
  Treatment treatment_;
  bool is_scalar_;
};

}  // namespace aivsim::semantics
