// LocalTensor and GlobalTensor: typed handles to UB and to global memory.
#pragma once

#include <cstdint>
#include <type_traits>

#include "isa/ascendc/data_types.h"
#include "isa/ascendc/view.h"

namespace AscendC {

enum class TPosition : int32_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  SHM = SPM,
  TSCM,
  C2PIPE2GM,
  C2PIPE2LOCAL,
  MAX
};
using QuePosition = TPosition;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };
enum class CacheMode { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode { READ = 1, WRITE, RW };
enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

template <typename T>
using PrimT = T;
using TTagType = int32_t;

inline constexpr uint32_t K_MAX_DIM = 8;

struct ShapeInfo {
  ShapeInfo() = default;
  ShapeInfo(uint8_t rank, const uint32_t extents[], DataFormat format = DataFormat::ND)
      : ShapeInfo(rank, extents, rank, extents, format) {}
  ShapeInfo(uint8_t rank, const uint32_t extents[], uint8_t original_rank, const uint32_t original_extents[],
            DataFormat format)
      : shapeDim(rank), originalShapeDim(original_rank), dataFormat(format) {
    for (uint32_t i = 0; i < rank && i < K_MAX_DIM; ++i) shape[i] = extents[i];
    for (uint32_t i = 0; i < original_rank && i < K_MAX_DIM; ++i) originalShape[i] = original_extents[i];
  }

  uint8_t shapeDim = 0, originalShapeDim = 0;
  DataFormat dataFormat = DataFormat::ND;
  uint32_t shape[K_MAX_DIM] = {}, originalShape[K_MAX_DIM] = {};
};

inline int GetShapeSize(const ShapeInfo& info) {
  uint32_t size = 1;
  for (uint32_t i = 0; i < info.shapeDim; ++i) size *= info.shape[i];
  return static_cast<int>(size);
}

}  // namespace AscendC

namespace aivsim::ascendc {

// Stops the launch unless `position` is in UB.
void require_vector_position(AscendC::TPosition position, const Origin& origin);
// A buffer that the kernel places itself.
Local place_buffer(AscendC::TPosition position, uint32_t address, int64_t elements, isa::ElementType type,
                   const Origin& origin);

// An int4 shares its byte with a neighbour.
template <typename T>
constexpr uint32_t nibble_shift(uint64_t index) {
  return std::is_same_v<T, AscendC::int4b_t> ? index % 2 * 4 : 0;
}

// `tensor` is a Local or a Global.
template <typename T, typename View>
T read_element(const View& tensor, uint64_t index, const Origin& origin) {
  return isa::from_bits<T>(load_scalar(element_access(tensor[index], origin), origin) >> nibble_shift<T>(index));
}

template <typename T, typename View>
void write_element(const View& tensor, uint64_t index, T value, const Origin& origin) {
  const isa::ScalarAccess access = element_access(tensor[index], origin);
  uint64_t bits = isa::to_bits(value);
  if constexpr (std::is_same_v<T, AscendC::int4b_t>) {
    bits = (bits & 0xfU) << nibble_shift<T>(index) | (peek_scalar(access) & 0xf0U >> nibble_shift<T>(index));
  }
  store_scalar(access, bits, origin);
}

// What `tensor(i)` gives. Only its use shows whether the scalar unit reads or writes. Once it has a name, as in
// `auto x = tensor(i)`, it is a copy of the value.
template <typename T>
class ElementReference {
  static_assert(!std::is_same_v<T, AscendC::int4b_t>, "an int4b_t is reached with GetValue and SetValue");

 public:
  ElementReference(const isa::ScalarAccess& access, const Origin& origin)
      : access_(access), origin_(origin), value_(isa::from_bits<T>(peek_scalar(access))) {}
  ElementReference(const ElementReference&) = default;

  T get() const {
    if (!read_) load_scalar(access_, origin_);
    read_ = true;
    return value_;
  }
  operator T() const { return get(); }
  operator float() const
    requires std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>
  {
    return get();
  }

  T operator=(T value) && {
    store_scalar(access_, isa::to_bits(value), origin_);
    return value;
  }
  T operator=(const ElementReference& other) && { return static_cast<ElementReference&&>(*this) = other.get(); }
  T operator+=(T other) && { return static_cast<ElementReference&&>(*this) = static_cast<T>(get() + other); }
  T operator-=(T other) && { return static_cast<ElementReference&&>(*this) = static_cast<T>(get() - other); }
  T operator*=(T other) && { return static_cast<ElementReference&&>(*this) = static_cast<T>(get() * other); }
  T operator/=(T other) && { return static_cast<ElementReference&&>(*this) = static_cast<T>(get() / other); }

 private:
  isa::ScalarAccess access_;
  Origin origin_;
  T value_;
  mutable bool read_ = false;
};

}  // namespace aivsim::ascendc

namespace AscendC {

template <typename T>
class LocalTensor {
  using Local = aivsim::ascendc::Local;
  static constexpr aivsim::isa::ElementType kType = aivsim::isa::element_type_of<T>();

 public:
  using PrimType = T;

  LocalTensor() = default;
  LocalTensor(TPosition position, uint32_t address, int64_t size, AIVSIM_CALLER)
      : view_(aivsim::ascendc::place_buffer(position, address, size, kType, aivsim::reg::origin(site, "LocalTensor"))),
        position_(position) {}
  explicit LocalTensor(const Local& view, TPosition position = TPosition::VECCALC)
      : view_(view.as(kType)), position_(position) {}

  operator const Local&() const { return view_; }

  // dst = a + b, and the like.
  template <typename Expression>
    requires Expression::kCoversWholeTensors
  void operator=(const Expression& expression) const {
    expression.evaluate(view_);
  }

  LocalTensor operator[](uint32_t offset) const {
    LocalTensor rest = *this;
    rest.view_ = view_[offset];
    return rest;
  }
  template <typename Other>
  LocalTensor<Other> ReinterpretCast() const {
    return LocalTensor<Other>(view_, position_);
  }
  template <typename Other>
  void SetAddrWithOffset(const LocalTensor<Other>& base, uint32_t offset) {
    *this = base[offset].template ReinterpretCast<T>();
  }

  uint32_t GetSize() const { return view_.size(); }
  void SetSize(uint32_t size) { view_ = view_.first(size); }
  uint32_t GetLength() const { return view_.bytes; }
  void SetBufferLen(uint32_t bytes) { view_.bytes = bytes; }
  int32_t GetPosition() const { return static_cast<int32_t>(position_); }
  ShapeInfo GetShapeInfo() const { return shape_; }
  void SetShapeInfo(const ShapeInfo& shape) { shape_ = shape; }

  // A host address below 4 GiB, which every call that takes a UB address understands.
  uint64_t GetPhyAddr(uint32_t offset = 0) const {
    return reinterpret_cast<uintptr_t>(aivsim::isa::block_context().ub) + view_[offset].address;
  }

  T GetValue(uint32_t index, AIVSIM_CALLER) const {
    return aivsim::ascendc::read_element<T>(view_, index, aivsim::reg::origin(site, "GetValue"));
  }
  template <typename Value>
  void SetValue(uint32_t index, const Value& value, AIVSIM_CALLER) const {
    write_element(view_, index, static_cast<T>(value), aivsim::reg::origin(site, "SetValue"));
  }
  aivsim::ascendc::ElementReference<T> operator()(uint32_t index, AIVSIM_CALLER) const {
    const auto origin = aivsim::reg::origin(site, "operator()");
    return {element_access(view_[index], origin), origin};
  }

 private:
  Local view_{.type = kType};
  TPosition position_ = TPosition::VECCALC;
  ShapeInfo shape_;
};

template <typename T>
class GlobalTensor {
  using Global = aivsim::ascendc::Global;

 public:
  using PrimType = T;

  operator const Global&() const { return view_; }

  // The size is advice: accesses are checked against the allocation.
  void SetGlobalBuffer(T* data, uint64_t size = 0) {
    view_.address = reinterpret_cast<uintptr_t>(data);
    size_ = size;
  }
  GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor rest = *this;
    rest.view_ = view_[static_cast<int64_t>(offset)];
    rest.size_ = offset < size_ ? size_ - offset : 0;
    return rest;
  }
  template <typename Other>
  GlobalTensor<Other> ReinterpretCast() const {
    GlobalTensor<Other> other;
    other.SetGlobalBuffer(reinterpret_cast<Other*>(view_.address),
                          size_ * bits(view_.type) / bits(aivsim::isa::element_type_of<Other>()));
    if (view_.bypass_l2) other.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    return other;
  }

  uint64_t GetSize() const { return size_; }
  T* GetPhyAddr(uint64_t offset = 0) const { return reinterpret_cast<T*>((*this)[offset].view_.address); }
  ShapeInfo GetShapeInfo() const { return shape_; }
  void SetShapeInfo(const ShapeInfo& shape) { shape_ = shape; }
  template <CacheRwMode = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode mode) {
    view_.bypass_l2 = mode == CacheMode::CACHE_MODE_DISABLE;
  }

  T GetValue(uint64_t index, AIVSIM_CALLER) const {
    return aivsim::ascendc::read_element<T>(view_, index, aivsim::reg::origin(site, "GetValue"));
  }
  void SetValue(uint64_t index, T value, AIVSIM_CALLER) const {
    write_element(view_, index, value, aivsim::reg::origin(site, "SetValue"));
  }
  aivsim::ascendc::ElementReference<T> operator()(uint64_t index, AIVSIM_CALLER) const {
    const auto origin = aivsim::reg::origin(site, "operator()");
    return {element_access(view_[index], origin), origin};
  }

 private:
  Global view_{.type = aivsim::isa::element_type_of<T>()};
  uint64_t size_ = 0;
  ShapeInfo shape_;
};

// Hands out UB from address 0 upward, for kernels that synchronise by hand and have no TPipe.
template <Hardware Memory = Hardware::UB>
class LocalMemAllocator {
  static constexpr TPosition kPosition = Memory == Hardware::UB ? TPosition::VECCALC : TPosition::A1;

 public:
  template <TPosition Position, typename T>
  LocalTensor<T> Alloc(int64_t size, AIVSIM_CALLER) {
    const aivsim::ascendc::Local view = aivsim::ascendc::place_buffer(
        Position, next_, size, aivsim::isa::element_type_of<T>(), aivsim::reg::origin(site, "Alloc"));
    next_ = view.buffer_end;
    return LocalTensor<T>(view, Position);
  }
  template <TPosition Position, typename T, uint32_t Size>
  LocalTensor<T> Alloc(AIVSIM_CALLER) {
    return Alloc<Position, T>(Size, site);
  }
  template <typename T>
  LocalTensor<T> Alloc(int64_t size, AIVSIM_CALLER) {
    return Alloc<kPosition, T>(size, site);
  }
  template <typename T, uint32_t Size>
  LocalTensor<T> Alloc(AIVSIM_CALLER) {
    return Alloc<kPosition, T>(Size, site);
  }
  uint32_t GetCurAddr() const { return next_; }

 private:
  uint32_t next_ = 0;
};

template <typename T, TPosition Position>
bool PopStackBuffer(LocalTensor<T>& tensor, AIVSIM_CALLER) {
  const auto origin = aivsim::reg::origin(site, "PopStackBuffer");
  aivsim::ascendc::require_vector_position(Position, origin);
  tensor = LocalTensor<T>(aivsim::ascendc::stack_space(aivsim::isa::element_type_of<T>(), origin), Position);
  return true;
}

}  // namespace AscendC
