// How a kernel gets at its tiling struct and key.
#pragma once

#include <cstdint>

#include "isa/ascendc/core_state.h"
#include "isa/ascendc/data_types.h"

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

// Structs that are only fields of others are registered as "NameOp", and those for one tiling key as "Name_key".
template <size_t Size>
constexpr int preference_of(const char (&name)[Size], int order) {
  size_t end = Size - 1;
  while (end > 0 && name[end - 1] >= '0' && name[end - 1] <= '9') --end;
  const bool for_key = end > 0 && end < Size - 1 && name[end - 1] == '_';
  const bool is_field = Size > 3 && name[Size - 3] == 'O' && name[Size - 2] == 'p';
  return order % (kPreferences / 2) + (for_key || is_field ? kPreferences / 2 : 0);
}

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

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and the names being declared
#define GET_TILING_DATA_WITH_STRUCT(Struct, name, data) \
  [[maybe_unused]] Struct name = ::aivsim::ascendc::read_tiling<Struct>(data);
#define GET_TILING_DATA(name, data)                                                                    \
  [[maybe_unused]] auto name = ::aivsim::ascendc::read_tiling<typename decltype(aivsim_default_tiling( \
      ::aivsim::ascendc::Preference<0>{}))::Type>(data);
#define GET_TILING_DATA_MEMBER(Struct, member, name, data) \
  [[maybe_unused]] auto name = ::aivsim::ascendc::read_tiling<Struct>(data).member;
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, name, data) [[maybe_unused]] auto* name = (Struct*)(data);
// NOLINTEND(bugprone-macro-parentheses)

#ifndef TILING_KEY_VAR
#define TILING_KEY_VAR (::aivsim::isa::block_context().tiling_key)
#endif
#define TILING_KEY_IS(key) (TILING_KEY_VAR == static_cast<uint64_t>(key))

// These list the legal template arguments for the vendor's build; here the launch names the instance.
#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)
