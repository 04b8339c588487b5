#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cpu_types.h"

namespace aicpu {

// An attribute. Asked for a kind that was not set, it gives zero or an empty value, as the device's does.
class AttrValue {
#define AIVSIM_VALUE(Kind, Type, member)                  \
 public:                                                  \
  Type Get##Kind() const { return (member); }             \
  void Set##Kind(const Type& value) { (member) = value; } \
                                                          \
 private:                                                 \
  Type member{};
#define AIVSIM_VALUE_AND_LIST(Kind, Type, member, list)              \
  AIVSIM_VALUE(Kind, Type, member)                                   \
  AIVSIM_VALUE(List##Kind, std::vector<Type>, list)                  \
 public:                                                             \
  void AddList##Kind(const Type& value) { (list).push_back(value); } \
  int32_t List##Kind##Size() const { return static_cast<int32_t>((list).size()); }

  AIVSIM_VALUE_AND_LIST(Int, int64_t, integer_, integers_)
  AIVSIM_VALUE_AND_LIST(Float, float, real_, reals_)
  AIVSIM_VALUE_AND_LIST(Bool, bool, flag_, flags_)
  AIVSIM_VALUE_AND_LIST(String, std::string, text_, texts_)
  AIVSIM_VALUE_AND_LIST(DataType, DataType, type_, types_)
  AIVSIM_VALUE(ListListInt, std::vector<std::vector<int64_t>>, integer_lists_)

#undef AIVSIM_VALUE_AND_LIST
#undef AIVSIM_VALUE
};

}  // namespace aicpu
