#include "isa/ascendc/shaped_copy.h"

namespace aivsim::ascendc {
namespace {

using AscendC::SliceInfo;

// A slice as rows of equal pieces; positions are in elements.
class Slice {
 public:
  Slice(const SliceInfo* dimensions, uint32_t rank, isa::ElementType type)
      : dimensions_(dimensions),
        rank_(rank),
        piece_(int64_t{dimensions[0].burstLen} * isa::kBlockBytes * 8 / bits(type)) {}

  int64_t piece() const { return piece_; }
  int64_t pieces() const {
    int64_t product = 1;
    for (uint32_t i = 0; i < rank_; ++i) product *= pieces_along(i);
    return product;
  }
  int64_t start_of(int64_t index) const {
    int64_t position = 0, scale = 1;
    for (uint32_t i = 0; i < rank_; ++i) {
      position += scale * (dimensions_[i].startIndex + index % pieces_along(i) * pitch(i));
      index /= pieces_along(i);
      scale *= dimensions_[i].shapeValue;
    }
    return position;
  }

 private:
  int64_t pitch(uint32_t i) const { return (i == 0 ? piece_ : 1) + dimensions_[i].stride; }
  int64_t pieces_along(uint32_t i) const {
    const SliceInfo& dimension = dimensions_[i];
    if (pitch(i) == 0 || dimension.endIndex < dimension.startIndex) return 0;
    return (int64_t{dimension.endIndex} - dimension.startIndex + 1 + dimension.stride) / pitch(i);
  }

  const SliceInfo* dimensions_;
  uint32_t rank_;
  int64_t piece_;
};

}  // namespace

void copy_slice(const Local& local, const Global& global, isa::CopyDirection direction, const SliceInfo* dst,
                const SliceInfo* src, uint32_t rank, const Origin& origin) {
  if (rank < 1 || rank > AscendC::K_MAX_DIM) {
    stop(isa::FindingKind::unsupported, origin, "a slice has 1 to %u dimensions, not %u", AscendC::K_MAX_DIM, rank);
  }
  const Slice to(dst, rank, local.type), from(src, rank, local.type);
  if (to.piece() != from.piece() || to.pieces() != from.pieces()) {
    stop(isa::FindingKind::bounds, origin,
         "the source slice has %lld pieces of %lld elements, the destination %lld of %lld",
         static_cast<long long>(from.pieces()), static_cast<long long>(from.piece()),
         static_cast<long long>(to.pieces()), static_cast<long long>(to.piece()));
  }
  for (int64_t i = 0; i < from.pieces(); ++i) {
    Transfer transfer = direction == isa::CopyDirection::load
                            ? Transfer(local[to.start_of(i)], global[from.start_of(i)], origin)
                            : Transfer(global[to.start_of(i)], local[from.start_of(i)], origin);
    transfer.copy_elements(from.piece());
  }
}

}  // namespace aivsim::ascendc
