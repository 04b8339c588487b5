#include <algorithm>

#include "kernel_checks.h"
#include "utils/bcast.h"

namespace aicpu {

Bcast::Bcast(const Extents& x, const Extents& y) { align(x, y, true); }

void Bcast::align(const Extents& x, const Extents& y, bool merges) {
  *this = {};
  const size_t rank = std::max(x.size(), y.size());
  const auto extent = [&](const Extents& shape, size_t i) {
    return i + shape.size() < rank ? 1 : shape[i + shape.size() - rank];
  };
  const auto add_dimension = [&] {
    for (Extents* extents : {&x_.shape, &x_.factors, &y_.shape, &y_.factors, &result_}) extents->push_back(1);
  };
  std::pair<bool, bool> repeated_before;
  for (size_t i = 0; i < rank; ++i) {
    const int64_t x_extent = extent(x, i), y_extent = extent(y, i), result = x_extent == 1 ? y_extent : x_extent;
    if (y_extent != 1 && y_extent != result) {
      KERNEL_LOG_ERROR("The shapes [%s] and [%s] do not broadcast", VectorToString(x).c_str(),
                       VectorToString(y).c_str());
      valid_ = false;
      return;
    }
    if (merges && result == 1) continue;
    const std::pair repeated(x_extent != result, y_extent != result);
    if (!merges || result_.empty() || repeated != repeated_before) add_dimension();
    repeated_before = repeated;
    (repeated.first ? x_.factors : x_.shape).back() *= result;
    (repeated.second ? y_.factors : y_.shape).back() *= result;
    result_.back() *= result;
  }
  if (merges && result_.empty()) add_dimension();
}

uint32_t Bcast::GenerateBcastInfo(const BCalcInfo& tensors) {
  align(tensors.input_0->GetTensorShape()->GetDimSizes(), tensors.input_1->GetTensorShape()->GetDimSizes(), false);
  if (!valid_) return KERNEL_STATUS_PARAM_INVALID;
  const Extents output = tensors.output->GetTensorShape()->GetDimSizes();
  KERNEL_CHECK_FALSE(output == result_, KERNEL_STATUS_PARAM_INVALID, "The output's shape is [%s], not [%s]",
                     VectorToString(output).c_str(), VectorToString(result_).c_str())
  return KERNEL_STATUS_OK;
}

void Bcast::GetBcastVec(BCalcInfo& info) const {
  info.reshape_0 = x_.shape;
  info.reshape_1 = y_.shape;
  info.bcast_0 = x_.factors;
  info.bcast_1 = y_.factors;
  info.shape_out = result_;
}

int64_t Bcast::source_index(const Side& side, int64_t index) const {
  int64_t source = 0, stride = 1;
  for (size_t i = result_.size(); i-- > 0;) {
    if (side.shape[i] != 1) source += index % result_[i] * stride;
    stride *= side.shape[i];
    index /= result_[i];
  }
  return source;
}

void Bcast::BCastIndexes(Extents& x_indices, Extents& y_indices) const {
  TensorShape result;
  result.SetDimSizes(result_);
  for (int64_t i = 0, count = result.NumElements(); i < count; ++i) {
    x_indices.push_back(GetBroadcastXIndex(i));
    y_indices.push_back(GetBroadcastYIndex(i));
  }
}

}  // namespace aicpu
