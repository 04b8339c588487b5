// An argument that is a list of tensors. In 64-bit words it holds: the byte offset of the pointer table; for each
// tensor a header and its extents; then the table. A header has the rank, which all share, in its low half. Its high
// half is the number of tensors in the first header or, if that is 0, each tensor's index.
#pragma once

#include <cstdint>

#include "isa/ascendc/tensor.h"

namespace AscendC {

template <typename T>
class TensorDesc {
 public:
  // Where GetDesc puts the extents.
  void SetShapeAddr(uint64_t* extents) { extents_ = extents; }

  uint64_t GetDim() const { return rank_; }
  uint64_t GetIndex() const { return index_; }
  uint64_t GetShape(uint32_t dimension) const { return extents_[dimension]; }
  T* GetDataPtr() const { return data_; }
  GlobalTensor<T> GetDataObj() const {
    uint64_t size = 1;
    for (uint32_t i = 0; i < rank_; ++i) size *= extents_[i];
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_, size);
    return tensor;
  }

 private:
  friend class ListTensorDesc;

  uint64_t* extents_ = nullptr;
  uint32_t rank_ = 0, index_ = 0;
  T* data_ = nullptr;
};

class ListTensorDesc {
 public:
  ListTensorDesc() = default;
  ListTensorDesc(const void* list, uint32_t length = ~0U, uint32_t extents = ~0U, AIVSIM_CALLER) {
    Init(list, length, extents, site);
  }
  // The two limits serve the vendor's CPU build; here every read is checked against the allocation.
  void Init(const void* list, uint32_t length = ~0U, uint32_t extents = ~0U, AIVSIM_CALLER);

  uint32_t GetSize() const { return count_; }

  template <typename T>
  T* GetDataPtr(uint32_t index, AIVSIM_CALLER) const {
    return reinterpret_cast<T*>(data_of(index, aivsim::reg::origin(site, "GetDataPtr")));
  }
  template <typename T>
  void GetDesc(TensorDesc<T>& description, uint32_t index, AIVSIM_CALLER) const {
    description.data_ = GetDataPtr<T>(index, site);
    description.rank_ = rank_;
    description.index_ = index;
    read_extents(index, description.extents_, aivsim::reg::origin(site, "GetDesc"));
  }

 private:
  uint64_t word(uint64_t index, const aivsim::isa::Origin& origin) const;
  uint64_t words_per_tensor() const;
  uint64_t data_of(uint32_t index, const aivsim::isa::Origin& origin) const;
  void read_extents(uint32_t index, uint64_t* extents, const aivsim::isa::Origin& origin) const;

  aivsim::ascendc::Global words_;
  uint64_t table_ = 0;  // in words
  uint32_t rank_ = 0, count_ = 0;
};

}  // namespace AscendC
