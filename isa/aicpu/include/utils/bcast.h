// NumPy's broadcasting of two shapes.
#pragma once

#include <cstdint>
#include <vector>

#include "cpu_context.h"

namespace aicpu {

enum class BcastShapeType { SAME_SHAPE, X_ONE_ELEMENT, Y_ONE_ELEMENT, DIFF_SHAPE };

struct BCalcInfo {
  Tensor *input_0 = nullptr, *input_1 = nullptr, *output = nullptr;
  std::vector<int64_t> reshape_0, reshape_1, shape_out, bcast_0, bcast_1, x_indexes, y_indexes;
};

// An input is reshaped to the result's rank, and then repeated along each dimension by its "bcast" factor.
class Bcast {
 public:
  using Extents = std::vector<int64_t>;

  Bcast() = default;
  // Neighbouring dimensions that broadcast alike are merged.
  Bcast(const Extents& x, const Extents& y);
  // Keeps every dimension, and checks the output's shape.
  uint32_t GenerateBcastInfo(const BCalcInfo& tensors);

  bool IsValid() const { return valid_; }
  const Extents& XReshape() const { return x_.shape; }
  const Extents& YReshape() const { return y_.shape; }
  const Extents& XBcast() const { return x_.factors; }
  const Extents& YBcast() const { return y_.factors; }
  const Extents& ResultShape() const { return result_; }
  void GetBcastVec(BCalcInfo& info) const;

  // From the flat index of a result to that of the input element it uses.
  int64_t GetBroadcastXIndex(int64_t index) const { return source_index(x_, index); }
  int64_t GetBroadcastYIndex(int64_t index) const { return source_index(y_, index); }
  // The same for every result.
  void BCastIndexes(Extents& x_indices, Extents& y_indices) const;

 private:
  struct Side {
    Extents shape, factors;
  };

  void align(const Extents& x, const Extents& y, bool merges);
  int64_t source_index(const Side& side, int64_t index) const;

  bool valid_ = true;
  Side x_, y_;
  Extents result_;
};

}  // namespace aicpu
