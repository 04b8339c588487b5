// How a kernel gets at its tiling struct and key, and the type codes that select among its instances.
#pragma once

#include <cstdint>

#include "isa/ascendc/core_state.h"

namespace aivsim::ascendc {

template <typename Struct>
Struct read_tiling(const void* data, AIVSIM_CALLER) {
  issue(isa::ScalarWork::tiling_read, origin(site, "GET_TILING_DATA"));
  Struct tiling;
  __builtin_memcpy(static_cast<void*>(&tiling), data, sizeof tiling);
  return tiling;
}

// GET_TILING_DATA finds its type from the expression aivsim_default_tiling(Preference<0>{}). That name is an alias in
// the kernel, made by REGISTER_TILING_DEFAULT, or else the functions declared by REGISTER_TILING_DATA_CLASS, of which
// the first is the best match.
inline constexpr int kPreferences = 64;
template <int Rank>
struct Preference : Preference<Rank + 1> {};
template <>
struct Preference<kPreferences> {};

template <typename Struct>
struct TilingChoice {
  using Type = Struct;
  explicit TilingChoice(Preference<kPreferences> /*any*/) {}
};

}  // namespace aivsim::ascendc

#define REGISTER_TILING_DEFAULT(...) \
  using aivsim_default_tiling [[maybe_unused]] = ::aivsim::ascendc::TilingChoice<__VA_ARGS__>
// A kernel that uses another struct for some keys names it in GET_TILING_DATA_WITH_STRUCT.
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...)
#define REGISTER_NONE_TILING

#define GET_TILING_DATA_WITH_STRUCT(Struct, name, data) \
  [[maybe_unused]] Struct name = ::aivsim::ascendc::read_tiling<Struct>(data);
#define GET_TILING_DATA(name, data)                                                                    \
  [[maybe_unused]] auto name = ::aivsim::ascendc::read_tiling<typename decltype(aivsim_default_tiling( \
      ::aivsim::ascendc::Preference<0>{}))::Type>(data);
#define GET_TILING_DATA_MEMBER(Struct, member, name, data) \
  [[maybe_unused]] auto name = ::aivsim::ascendc::read_tiling<Struct>(data).member;
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, name, data) [[maybe_unused]] auto* name = (Struct*)(data);

#ifndef TILING_KEY_VAR
#define TILING_KEY_VAR (::aivsim::isa::block_context().tiling_key)
#endif
#define TILING_KEY_IS(key) (TILING_KEY_VAR == static_cast<uint64_t>(key))

// These list the legal template arguments for the vendor's build; here the launch names the instance.
#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)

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
#define DT_UNDEFINED 28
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
  C_DT_UNDEFINED = DT_UNDEFINED,
  C_DT_INT4 = DT_INT4,
  C_DT_COMPLEX32 = DT_COMPLEX32,
};
