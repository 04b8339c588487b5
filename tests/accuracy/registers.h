// What the measured vector functions share. Their data is taken to be in UB already.
#pragma once

#include "tests/accuracy/cases.h"
#include "tests/accuracy/tiles.h"

namespace aivsim::accuracy {

using Register = AscendC::Reg::RegTensor<float>;

inline constexpr uint32_t kLanes = 64;

// `offset` counts floats.
inline float* ub(uint32_t offset) { return pointer(local<float>(0, 8)) + offset; }

inline Case on_one_core(const std::string& id, const std::function<void()>& kernel) {
  return {id, "950PR", [kernel](uint32_t /*part*/) { launch(1, kernel); }};
}

// A case that is one call of a vector function.
template <auto Function, typename... Arguments>
Case one_call(const std::string& id, Arguments... arguments) {
  return on_one_core(id, [=] { asc_vf_call<Function>(arguments...); });
}

}  // namespace aivsim::accuracy
