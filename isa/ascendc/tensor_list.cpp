#include "isa/ascendc/tensor_list.h"

#include <algorithm>

namespace AscendC {

using namespace aivsim::ascendc;
using aivsim::isa::FindingKind;

uint64_t ListTensorDesc::word(uint64_t index, const Origin& origin) const {
  return load_scalar(element_access(words_[static_cast<int64_t>(index)], origin), origin);
}

// A tensor of rank 0 has a filler in place of its extents.
uint64_t ListTensorDesc::words_per_tensor() const { return uint64_t{1} + std::max(rank_, 1U); }

void ListTensorDesc::Init(const void* list, uint32_t /*length*/, uint32_t /*extents*/, Site site) {
  const Origin call = origin(site, "ListTensorDesc");
  words_ = {reinterpret_cast<uintptr_t>(list), aivsim::isa::ElementType::uint64};
  table_ = word(0, call) / sizeof(uint64_t);
  const uint64_t header = word(1, call);
  rank_ = static_cast<uint32_t>(header);
  count_ = static_cast<uint32_t>(header >> 32);
  if (count_ == 0 && table_ > 0) count_ = (table_ - 1) / words_per_tensor();
}

uint64_t ListTensorDesc::data_of(uint32_t index, const Origin& origin) const {
  if (index >= count_) stop(FindingKind::bounds, origin, "tensor %u is asked for, but the list has %u", index, count_);
  return word(table_ + index, origin);
}

void ListTensorDesc::read_extents(uint32_t index, uint64_t* extents, const Origin& origin) const {
  if (extents == nullptr && rank_ > 0) stop(FindingKind::bounds, origin, "the TensorDesc needs SetShapeAddr first");
  for (uint32_t i = 0; i < rank_; ++i) extents[i] = word(2 + index * words_per_tensor() + i, origin);
}

}  // namespace AscendC
