// A mask with an integer, or a bit, for each element of a matrix chooses between that element and a number.
#pragma once

#include <cstdint>
#include <type_traits>

#include "isa/ascendc/library/scratch.h"
#include "isa/ascendc/lowering.h"

namespace AscendC {

// The number of rows, and the elements in a row of the source and of the mask. The mask's may be padded.
struct DropOutShapeInfo {
  uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};
using SelectWithBytesMaskShapeInfo = DropOutShapeInfo;

}  // namespace AscendC

namespace aivsim::ascendc::library {

// One source is a tensor and the other a number. A mask's element that is 0 picks the first.
void select_by_mask(const Local& dst, const Source& if_zero, const Source& otherwise, const Local& mask,
                    const AscendC::DropOutShapeInfo& shape, const Scratch& scratch, const Origin& origin);
// `mode` is the vendor's: 1 and 2 for bytes, 3 and 4 for bits, of which 1 and 4 are padded; 0 goes by the shape.
void drop_out(uint32_t mode, const Local& dst, const Local& src, const Local& mask, float keep_probability,
              const AscendC::DropOutShapeInfo& shape, const Scratch& scratch, const Origin& origin);

ScratchBytes filter_scratch(int64_t count, uint32_t element_bytes, uint32_t mask_bytes);

}  // namespace aivsim::ascendc::library

namespace AscendC {

AIVSIM_COMPOSITE((typename T, bool InitBitMode = false, uint32_t Mode = 0), DropOut,
                 (const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask),
                 (float keep_probability, const DropOutShapeInfo& shape),
                 drop_out(Mode, dst, src, mask, keep_probability, shape, scratch, call))

#define AIVSIM_SELECT_FORM(Name, First, Second)                                                                  \
  AIVSIM_COMPOSITE_FORM((typename T, typename U, bool ReuseMask = true), Name,                                   \
                        (const LocalTensor<T>& dst, const First& a, const Second& b, const LocalTensor<U>& mask, \
                         AIVSIM_TEMPORARY, const SelectWithBytesMaskShapeInfo& shape),                           \
                        temporary, select_by_mask(dst, source_of<T>(a), source_of<T>(b), mask, shape, scratch, call))
#define AIVSIM_SELECT(Name)                                         \
  AIVSIM_SELECT_FORM(Name, LocalTensor<T>, std::type_identity_t<T>) \
  AIVSIM_SELECT_FORM(Name, std::type_identity_t<T>, LocalTensor<T>)
AIVSIM_SELECT(Select)
AIVSIM_SELECT(SelectWithBytesMask)
#undef AIVSIM_SELECT_FORM
#undef AIVSIM_SELECT

}  // namespace AscendC
