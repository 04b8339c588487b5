// The element types beyond those of C++ and the compiler, and the codes by which host code names types and formats.
#pragma once

#include <cstdint>

#include "isa/core/spellings.h"

namespace AscendC {

// Tensors pack two to a byte, so they count nibbles.
struct int4b_t {
  static constexpr aivsim::isa::ElementType element_type = aivsim::isa::ElementType::int4;

  int4b_t() = default;
  constexpr int4b_t(int value) : storage(static_cast<uint8_t>(value & 0xf)) {}
  constexpr operator int() const { return ((storage & 0xf) ^ 8) - 8; }

  uint8_t storage;
};

template <typename T>
struct Complex {
  using EleType = T;
  static constexpr aivsim::isa::ElementType element_type =
      sizeof(T) == sizeof(float) ? aivsim::isa::ElementType::complex64 : aivsim::isa::ElementType::complex32;

  constexpr Complex() : Complex(0, 0) {}
  constexpr Complex(T real_part, T imaginary_part) : real(real_part), imag(imaginary_part) {}
  template <typename Real>
    requires std::is_convertible_v<Real, T>
  constexpr Complex(Real real_part) : Complex(static_cast<T>(real_part), 0) {}

  constexpr bool operator==(const Complex& other) const { return real == other.real && imag == other.imag; }

  T real, imag;
};

}  // namespace AscendC

// Kernels for the A2 give these names to their own types.
#if !defined(__NPU_ARCH__) || __NPU_ARCH__ == 3510
using complex32 = AscendC::Complex<half>;
using complex64 = AscendC::Complex<float>;
#endif

// Kernels test for the type with #ifndef.
#define bfloat16_t bfloat16_t

// Macros, because kernels test them with #if.
#define DT_FLOAT 0
#define DT_FLOAT16 1
#define DT_INT8 2
#define DT_INT32 3
#define DT_UINT8 4
#define DT_INT16 6
#define DT_UINT16 7
#define DT_UINT32 8
#define DT_INT64 9
#define DT_UINT64 10
#define DT_DOUBLE 11
#define DT_BOOL 12
#define DT_COMPLEX64 16
#define DT_COMPLEX128 17
#define DT_BF16 27
#define DT_INT4 29
#define DT_COMPLEX32 33
#define DT_HIFLOAT8 34
#define DT_FLOAT8_E5M2 35
#define DT_FLOAT8_E4M3FN 36

#define FORMAT_NCHW 0
#define FORMAT_NHWC 1
#define FORMAT_ND 2
#define FORMAT_NC1HWC0 3
#define FORMAT_FRACTAL_NZ 29

enum C_DataType {
  C_DT_FLOAT = DT_FLOAT,
  C_DT_FLOAT16 = DT_FLOAT16,
  C_DT_INT8 = DT_INT8,
  C_DT_INT32 = DT_INT32,
  C_DT_UINT8 = DT_UINT8,
  C_DT_INT16 = DT_INT16,
  C_DT_UINT16 = DT_UINT16,
  C_DT_UINT32 = DT_UINT32,
  C_DT_INT64 = DT_INT64,
  C_DT_UINT64 = DT_UINT64,
  C_DT_DOUBLE = DT_DOUBLE,
  C_DT_BOOL = DT_BOOL,
  C_DT_COMPLEX64 = DT_COMPLEX64,
  C_DT_COMPLEX128 = DT_COMPLEX128,
  C_DT_BF16 = DT_BF16,
  C_DT_INT4 = DT_INT4,
  C_DT_COMPLEX32 = DT_COMPLEX32,
};

template <int Code>
struct TypeFromId {
  using type = void;
};

#define AIVSIM_TYPE_CODE(code, Type) \
  template <>                        \
  struct TypeFromId<code> {          \
    using type = Type;               \
  };
AIVSIM_TYPE_CODE(DT_FLOAT, float)
AIVSIM_TYPE_CODE(DT_FLOAT16, half)
AIVSIM_TYPE_CODE(DT_BF16, bfloat16_t)
AIVSIM_TYPE_CODE(DT_BOOL, bool)
AIVSIM_TYPE_CODE(DT_DOUBLE, double)
AIVSIM_TYPE_CODE(DT_INT8, int8_t)
AIVSIM_TYPE_CODE(DT_INT16, int16_t)
AIVSIM_TYPE_CODE(DT_INT32, int32_t)
AIVSIM_TYPE_CODE(DT_INT64, int64_t)
AIVSIM_TYPE_CODE(DT_UINT8, uint8_t)
AIVSIM_TYPE_CODE(DT_UINT16, uint16_t)
AIVSIM_TYPE_CODE(DT_UINT32, uint32_t)
AIVSIM_TYPE_CODE(DT_UINT64, uint64_t)
AIVSIM_TYPE_CODE(DT_INT4, AscendC::int4b_t)
AIVSIM_TYPE_CODE(DT_COMPLEX32, AscendC::Complex<half>)
AIVSIM_TYPE_CODE(DT_COMPLEX64, AscendC::Complex<float>)
#undef AIVSIM_TYPE_CODE
