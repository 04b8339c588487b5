// The temporary space of a library call.
#pragma once

#include <cstdint>

#include "isa/ascendc/lowering.h"

namespace aivsim::ascendc::library {

// The caller's tensor or, without one, the TPipe's free space.
class Scratch {
 public:
  Scratch() = default;
  Scratch(const Local& given) : given_(&given) {}
  Scratch(const AscendC::LocalTensor<uint8_t>& given) : Scratch(static_cast<const Local&>(given)) {}

  bool is_given() const { return given_ != nullptr; }
  uint32_t available_bytes() const;
  // All of it. Stops the launch if that is less than `least_bytes`.
  Local take(int64_t least_bytes, const Origin& origin) const;

 private:
  const Local* given_ = nullptr;
};

// What host code is told to set aside: enough to do the work at once, and the least that will do.
struct ScratchBytes {
  void tell(uint32_t& maximum, uint32_t& minimum) const {
    maximum = most;
    minimum = least;
  }

  uint32_t most = 0, least = 0;
};

}  // namespace aivsim::ascendc::library

#define AIVSIM_TEMPORARY const LocalTensor<uint8_t>& temporary
// Defines a vendor's function. `head` is its template parameters and `parameters` the others, each in parentheses. The
// rest is its body, which has the Scratch `scratch` and the Origin `call`.
#define AIVSIM_COMPOSITE_FORM(head, Name, parameters, given_scratch, ...) \
  template <AIVSIM_LIST head>                                             \
  void Name(AIVSIM_LIST parameters, AIVSIM_CALLER) {                      \
    using namespace aivsim::ascendc;                                      \
    using namespace aivsim::ascendc::library;                             \
    [[maybe_unused]] const Scratch scratch = given_scratch;               \
    const Origin call = aivsim::reg::origin(site, #Name);                 \
    __VA_ARGS__;                                                          \
  }
// The forms with and without a temporary, which comes between the two lists of parameters.
#define AIVSIM_COMPOSITE(head, Name, leading, trailing, ...)                                                  \
  AIVSIM_COMPOSITE_FORM(head, Name, (AIVSIM_LIST leading, AIVSIM_TEMPORARY, AIVSIM_LIST trailing), temporary, \
                        __VA_ARGS__)                                                                          \
  AIVSIM_COMPOSITE_FORM(head, Name, (AIVSIM_LIST leading, AIVSIM_LIST trailing), {}, __VA_ARGS__)
