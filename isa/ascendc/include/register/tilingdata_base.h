// Tiling structs that host code declares with macros. Each is a plain struct, which a kernel can use too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "isa/ascendc/tiling.h"

#define BEGIN_TILING_DATA_DEF(Struct)                                                   \
  struct Struct {                                                                       \
    size_t GetDataSize() const { return sizeof(Struct); }                               \
    void SaveToBuffer(void* buffer, size_t capacity) const {                            \
      std::memcpy(buffer, this, capacity < sizeof(Struct) ? capacity : sizeof(Struct)); \
    }

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and the names being declared
#define TILING_DATA_FIELD_DEF(Type, name)       \
  Type name{};                                  \
  void set_##name(Type value) { name = value; } \
  Type get_##name() const { return name; }

#define TILING_DATA_FIELD_DEF_ARR(Type, size, name)                                \
  Type name[size] = {};                                                            \
  void set_##name(const Type* values) { std::memcpy(name, values, sizeof(name)); } \
  Type* get_##name() { return name; }

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) Type name{};
// NOLINTEND(bugprone-macro-parentheses)

#define END_TILING_DATA_DEF \
  }                         \
  ;

#define REGISTER_TILING_DATA_CLASS(Operator, Struct)             \
  ::aivsim::ascendc::TilingChoice<Struct> aivsim_default_tiling( \
      ::aivsim::ascendc::Preference<::aivsim::ascendc::preference_of(#Operator, __COUNTER__)>);
