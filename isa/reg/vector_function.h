// The ways to start a vector function, and ordering inside one.
#pragma once

#include "isa/reg/lowering.h"

namespace aivsim::reg {

class VectorFunction {
 public:
  explicit VectorFunction(const char* call, isa::Site site = isa::Site::here());
  VectorFunction(const VectorFunction&) = delete;
  VectorFunction& operator=(const VectorFunction&) = delete;
  ~VectorFunction() { isa::close_vector_function(); }
};

// An object rather than a function template, so that the caller's line can follow the arguments.
template <auto Function, typename... Parameters>
struct Launcher {
  void operator()(Parameters... arguments, AIVSIM_CALLER) const {
    const VectorFunction scope(call, site);
    Function(arguments...);
  }

  const char* call;
};

template <auto Function, typename Result, typename... Parameters>
constexpr Launcher<Function, Parameters...> launcher(Result (* /*signature*/)(Parameters...), const char* call) {
  return {call};
}

}  // namespace aivsim::reg

#define __simd_vf__
#define __simd_callee__
#define __no_simd_vf_fusion__
#define __simt_vf__ _Pragma("GCC error \"SIMT vector functions (__simt_vf__) are not simulated\"")

// The kernel's braces become the else branch, so a following else cannot attach itself.
#define __VEC_SCOPE__                                                                     \
  if (const aivsim::reg::VectorFunction aivsim_vector_function{"__VEC_SCOPE__"}; false) { \
  } else

template <auto Function>
inline constexpr auto asc_vf_call = aivsim::reg::launcher<Function>(Function, "asc_vf_call");

namespace AscendC {

template <auto Function>
inline constexpr auto VF_CALL = aivsim::reg::launcher<Function>(Function, "VF_CALL");

template <SpecialPurposeReg Which>
void ClearSpr() {
  aivsim::reg::append_state() = {};
}

template <SpecialPurposeReg Which>
int64_t GetSpr(AIVSIM_CALLER) {
  return aivsim::reg::read_append_offset(aivsim::reg::origin(site, "GetSpr"));
}

namespace Reg {

using AscendC::ClearSpr;
using AscendC::GetSpr;

template <MemType Earlier, MemType Later>
void LocalMemBar(AIVSIM_CALLER) {
  constexpr auto covers = [](MemType type, MemType access) { return type == access || type == MemType::VEC_ALL; };
  issue(aivsim::isa::MemoryBarrier{covers(Earlier, MemType::VEC_LOAD), covers(Earlier, MemType::VEC_STORE),
                                   covers(Later, MemType::VEC_LOAD), covers(Later, MemType::VEC_STORE)},
        aivsim::reg::origin(site, "LocalMemBar"));
}

}  // namespace Reg
}  // namespace AscendC
