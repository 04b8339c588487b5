// Each lane works on a counter of its own, whose four words are in four registers. They end as four numbers, which are
// woven together.
#include "isa/ascendc/library/random.h"

#include "isa/ascendc/library/rows.h"
#include "isa/ascendc/library/type_set.h"
#include "isa/ascendc/register_code.h"
#include "isa/reg/reg.h"

namespace aivsim::ascendc::library {
namespace {

namespace Reg = AscendC::Reg;
using Words = Reg::RegTensor<uint32_t>;

constexpr uint32_t kWords = 4, kLanes = isa::kRepeatBytes / sizeof(uint32_t);
constexpr uint32_t kMultipliers[] = {0xd2511f53, 0xcd9e8d57}, kKeySteps[] = {0x9e3779b9, 0xbb67ae85};
constexpr uint32_t kFractionBits = 0x007fffff, kBitsOfOne = 0x3f800000;

class Generator {
 public:
  explicit Generator(Site site) : site_(site), all_(Reg::CreateMask<uint32_t>(site)) {
    for (size_t i = 0; i < 2; ++i) Reg::Duplicate(multipliers_[i], kMultipliers[i], site_);
    Reg::Duplicate(zero_, 0, site_);
  }

  // Lane i gets the counter of the destination's numbers from 4 * (first + i).
  void start(const AscendC::PhiloxCounter& counter, uint32_t first, const AscendC::PhiloxRandomParams& shape) {
    Words index, factor, low, high;
    for (uint32_t i = 0; i < kWords; ++i) Reg::Duplicate(state_[i], counter[i], site_);
    Reg::Arange(index, first, site_);
    advance(index, zero_);
    if (shape.row == 1 || shape.stride == shape.column) return;
    Reg::Duplicate(factor, shape.column / kWords, site_);
    Reg::Div(index, index, factor, all_, site_);
    Reg::Duplicate(factor, (shape.stride - shape.column) / kWords, site_);
    Reg::Mull(low, high, index, factor, all_, site_);
    advance(low, high);
  }

  void mix(const AscendC::PhiloxKey& key, uint32_t round) {
    Words low[2], high[2], round_key;
    for (size_t i = 0; i < 2; ++i) Reg::Mull(low[i], high[i], state_[2 * i], multipliers_[i], all_, site_);
    for (size_t i = 0; i < 2; ++i) {
      Reg::Duplicate(round_key, key[i] + round * kKeySteps[i], site_);
      Reg::Xor(state_[2 * i], high[1 - i], state_[2 * i + 1], all_, site_);
      Reg::Xor(state_[2 * i], state_[2 * i], round_key, all_, site_);
      state_[2 * i + 1] = low[1 - i];
    }
  }

  // The low bits become the fraction of a number from 1 to 2, and then 1 is taken away.
  void make_floats() {
    Words fraction, one;
    Reg::Duplicate(fraction, kFractionBits, site_);
    Reg::Duplicate(one, kBitsOfOne, site_);
    for (Words& word : state_) {
      Reg::And(word, word, fraction, all_, site_);
      Reg::Or(word, word, one, all_, site_);
      auto& number = reinterpret_cast<Reg::RegTensor<float>&>(word);
      Reg::Adds(number, number, -1, all_, site_);
    }
  }

  // Counts `remaining` down.
  void store(const Local& dst, uint32_t& remaining) {
    Words even[2], odd[2];
    Reg::Interleave(even[0], even[1], state_[0], state_[2], site_);
    Reg::Interleave(odd[0], odd[1], state_[1], state_[3], site_);
    for (size_t i = 0; i < 2; ++i) Reg::Interleave(state_[2 * i], state_[2 * i + 1], even[i], odd[i], site_);
    for (int64_t i = 0; i < kWords && remaining > 0; ++i) {
      Reg::StoreAlign(reinterpret_cast<uint32_t*>(uintptr_t{dst[i * kLanes].address}), state_[i],
                      Reg::UpdateMask<uint32_t>(remaining, site_), site_);
    }
  }

 private:
  // Adds 64 bits to the counters.
  void advance(const Words& low, const Words& high) {
    Reg::MaskReg carry;
    Reg::Add(carry, state_[0], state_[0], low, all_, site_);
    for (uint32_t i = 1; i < kWords; ++i) {
      Reg::AddC(carry, state_[i], state_[i], i == 1 ? high : zero_, carry, all_, site_);
    }
  }

  Site site_;
  Reg::MaskReg all_;
  Words multipliers_[2], zero_, state_[kWords];
};

}  // namespace

void philox(const Local& dst, uint32_t rounds, const AscendC::PhiloxKey& key, const AscendC::PhiloxCounter& counter,
            const AscendC::PhiloxRandomParams& shape, const Origin& origin) {
  Support{0, kTypes<int32_t, uint32_t, float>}.require(dst.type, origin);
  if (shape.row == 1 && shape.column == 0) return;
  require_elements({shape.row, shape.column}, origin);
  if (shape.row > 1 && (shape.column % kWords != 0 || shape.stride % kWords != 0 || shape.stride < shape.column)) {
    stop(isa::FindingKind::unsupported, origin,
         "column is %u and stride %u, but both must be multiples of 4, and stride no less than column", shape.column,
         shape.stride);
  }
  uint32_t remaining = shape.row * shape.column;
  const RegisterCode function(sizeof(uint32_t), false, origin);
  function.check(dst, remaining, true);
  Generator generator(site_of(origin));
  for (uint32_t first = 0; remaining > 0; first += kLanes) {
    generator.start(counter, first, shape);
    for (uint32_t round = 0; round < rounds; ++round) generator.mix(key, round);
    if (is_floating(dst.type)) generator.make_floats();
    generator.store(dst[int64_t{first} * kWords], remaining);
  }
}

}  // namespace aivsim::ascendc::library
