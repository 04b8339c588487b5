#include "kernels/catalog.h"

namespace aivsim::kernels {

std::span<const Kernel* const> catalog() {
  static const std::vector<const Kernel*> kernels{};
  return kernels;
}

}  // namespace aivsim::kernels
