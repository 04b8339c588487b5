// The library's elementwise functions, with element types as run-time tags.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "isa/ascendc/library/scratch.h"
#include "isa/ascendc/lowering.h"

namespace aivsim::ascendc::library {

struct Function;

extern const Function kFloor, kCeil, kTrunc, kRound, kRint, kFrac, kFmod, kAxpy, kFma, kClamp, kClampMax, kClampMin;
extern const Function kSin, kCos, kSinOfSinCos, kCosOfSinCos, kTan, kAsin, kAcos, kAtan, kHypot;
extern const Function kExp, kPlainExp, kLog, kLog2, kLog10, kSinh, kCosh, kTanh, kAsinh, kAcosh, kAtanh, kErf, kErfc,
    kPower;
extern const Function kSigmoid, kSilu, kSwish, kGelu, kFasterGelu, kSwiGlu, kGeGlu, kReGlu;
extern const Function kXor, kBitwiseAnd, kBitwiseOr, kBitwiseXor, kBitwiseNot, kWhere;
extern const Function kLogicalAnd, kLogicalOr, kLogicalXor, kLogicalNot, kIsFinite, kIsInf, kIsNan;

inline const Function& exp_with(int terms) { return terms != 0 ? kExp : kPlainExp; }

// `option` is what the call's template arguments choose: an algorithm, or a number of terms.
void evaluate(const Function& function, const Local& dst, std::initializer_list<Source> sources, const Scratch& scratch,
              int64_t count, int32_t option, const Origin& origin);

void sine_and_cosine(const Local& sines, const Local& cosines, const Local& src, int64_t count, const Origin& origin);

// For the chip that host code is talking to.
ScratchBytes scratch_bytes(const Function& function, isa::ElementType type, int64_t count);

}  // namespace aivsim::ascendc::library

// Defines a vendor's function. `head` is its template parameters, `parameters` those between the destination and the
// temporary, and `sources` the operands; each is in parentheses.
#define AIVSIM_FORM(head, Name, function, parameters, sources, scratch, count, option)                                 \
  template <AIVSIM_LIST head>                                                                                          \
  void Name(const LocalTensor<T>& dst, AIVSIM_LIST parameters, AIVSIM_CALLER) {                                        \
    evaluate(aivsim::ascendc::library::function, dst, {AIVSIM_LIST sources}, scratch, count, static_cast<int>(option), \
             aivsim::reg::origin(site, #Name));                                                                        \
  }
// With and without a temporary.
#define AIVSIM_COUNTED_FORMS(head, Name, function, parameters, sources, option)                                    \
  AIVSIM_FORM(head, Name, function, (AIVSIM_LIST parameters, AIVSIM_TEMPORARY, int64_t count), sources, temporary, \
              count, option)                                                                                       \
  AIVSIM_FORM(head, Name, function, (AIVSIM_LIST parameters, int64_t count), sources, {}, count, option)
// Also without a count, for all of the tensor `src`.
#define AIVSIM_ALL_FORMS(head, Name, function, parameters, sources, option)                                        \
  AIVSIM_COUNTED_FORMS(head, Name, function, parameters, sources, option)                                          \
  AIVSIM_FORM(head, Name, function, (AIVSIM_LIST parameters, AIVSIM_TEMPORARY), sources, temporary, src.GetSize(), \
              option)                                                                                              \
  AIVSIM_FORM(head, Name, function, parameters, sources, {}, src.GetSize(), option)
#define AIVSIM_PLAIN_HEAD typename T, bool ReuseSource = false
#define AIVSIM_ONE_TENSOR const LocalTensor<T>& src
#define AIVSIM_TWO_TENSORS const LocalTensor<T>&src, const LocalTensor<T>&other
// A configuration whose only field is reserved.
#define AIVSIM_RESERVED_CONFIG(Name, NAME) \
  struct Name##Config {                    \
    bool isReuseSource;                    \
  };                                       \
  inline constexpr Name##Config DEFAULT_##NAME##_CONFIG{};
