// The part of kernel_util.h that needs no Eigen.
#pragma once

#include <climits>
#include <cmath>
#include <cstdint>
#include <sstream>
#include <string>
#include <vector>

#include "cpu_context.h"
#include "log.h"
#include "status.h"

namespace aicpu {

inline constexpr uint32_t kResvCpuNum = 2;
inline constexpr uint32_t kFirstInputIndex = 0, kSecondInputIndex = 1, kThirdInputIndex = 2, kFourthInputIndex = 3,
                          kFifthInputIndex = 4, kSixthInputIndex = 5;
inline constexpr uint32_t kFirstOutputIndex = 0, kSecondOutputIndex = 1, kThirdOutputIndex = 2;
inline constexpr int32_t kDynamicInput = -1, kDynamicOutput = -2;
inline constexpr size_t INPUT_NUM0 = 0, INPUT_NUM1 = 1, INPUT_NUM2 = 2, INPUT_NUM3 = 3, INPUT_NUM4 = 4;
inline constexpr int kRank1 = 1, kRank2 = 2, kRank3 = 3, kRank4 = 4, kRank5 = 5, kRank6 = 6, kRank7 = 7, kRank8 = 8;
inline constexpr uint64_t kEigenAlignmentBytes = 16;

// At least `inputs` inputs and exactly `outputs` outputs, each with data unless it is empty, and all the attributes.
uint32_t NormalCheck(CpuKernelContext& context, uint32_t inputs, uint32_t outputs,
                     const std::vector<std::string>& attributes = {});
// Exactly two inputs of one type, and one output.
uint32_t NormalMathCheck(CpuKernelContext& context);

// "DT_FLOAT"
std::string DTypeStr(DataType type);
// Whether it has an extent of 0 and no data.
bool IsEmptyTensor(Tensor* tensor);

inline bool IsScalar(const std::vector<int64_t>& shape) { return shape.empty(); }
inline bool IsVector(const std::vector<int64_t>& shape) { return shape.size() == 1; }
inline bool IsVectorOrHigher(const std::vector<int64_t>& shape) { return !shape.empty(); }
inline bool IsMatrix(const std::vector<int64_t>& shape) { return shape.size() == 2; }
inline bool IsSquareMatrix(const std::vector<int64_t>& shape) { return IsMatrix(shape) && shape[0] == shape[1]; }

inline bool AddrAlignedCheck(const void* address, uint64_t alignment = kEigenAlignmentBytes) {
  return reinterpret_cast<uintptr_t>(address) % alignment == 0;
}
// The quotient, rounded up; 0 for a divisor of 0.
inline int64_t CeilMultiple(int64_t value, int64_t unit) {
  return unit == 0 ? 0 : value / unit + (value % unit != 0 ? 1 : 0);
}
// These three are true if the result fits.
inline bool AddWithoutOverflow(int64_t a, int64_t b, int64_t& sum) { return !__builtin_add_overflow(a, b, &sum); }
inline bool MulWithoutOverflow(int64_t a, int64_t b, int64_t& product) {
  return a >= 0 && b >= 0 && !__builtin_mul_overflow(a, b, &product);
}
inline bool CheckInt64MulOverflow(int64_t a, int64_t b) { return !__builtin_mul_overflow(a, b, &a); }
// False if the bytes do not fit.
bool BiggerMemCpy(void* dst, size_t dst_bytes, const void* src, size_t src_bytes);

template <typename From, typename To>
To* PtrToPtr(From* pointer) {
  return reinterpret_cast<To*>(pointer);
}

// "1, 2, 3"
template <typename T>
std::string VectorToString(const std::vector<T>& values) {
  std::ostringstream text;
  for (size_t i = 0; i < values.size(); ++i) text << (i == 0 ? "" : ", ") << values[i];
  return text.str();
}

}  // namespace aicpu
