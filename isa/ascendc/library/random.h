// The 950's counter-based random numbers: Philox 4x32.
#pragma once

#include <cstdint>

#include "isa/ascendc/tensor.h"

namespace AscendC {

using PhiloxKey = uint32_t[2];
using PhiloxCounter = uint32_t[4];  // lowest word first

// Of every `stride` numbers of the sequence, the first `column` make a row.
struct PhiloxRandomParams {
  uint32_t stride, row, column;
};

}  // namespace AscendC

namespace aivsim::ascendc::library {

void philox(const Local& dst, uint32_t rounds, const AscendC::PhiloxKey& key, const AscendC::PhiloxCounter& counter,
            const AscendC::PhiloxRandomParams& shape, const Origin& origin);

}  // namespace aivsim::ascendc::library

namespace AscendC {

template <uint16_t Rounds = 7, typename T>
void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter,
                  const PhiloxRandomParams& shape, AIVSIM_CALLER) {
  static_assert(Rounds == 7 || Rounds == 10, "PhiloxRandom has 7 or 10 rounds");
  aivsim::ascendc::library::philox(dst, Rounds, key, counter, shape, aivsim::reg::origin(site, "PhiloxRandom"));
}

template <uint16_t Rounds = 7, typename T>
void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter, int64_t count,
                  AIVSIM_CALLER) {
  const uint32_t length = aivsim::isa::narrow_field(count, 16, "the count", aivsim::reg::origin(site, "PhiloxRandom"));
  PhiloxRandom<Rounds>(dst, key, counter, PhiloxRandomParams{length, 1, length}, site);
}

}  // namespace AscendC
