#include "kernels/catalog.h"

#include "kernels/invert/invert.h"
#include "kernels/logical_not/logical_not.h"
#include "kernels/neg/neg.h"
#include "kernels/neg_aicpu/neg_aicpu.h"
#include "kernels/sign/sign.h"

namespace aivsim::kernels {

std::span<const Kernel* const> catalog() {
  static const Kernel* const kernels[] = {&kNeg, &kNegAicpu, &kLogicalNot, &kSign, &kInvert};
  return kernels;
}

}  // namespace aivsim::kernels
