// DumpTensor for pointers and registers.
#pragma once

#include "kernel_operator.h"

template <typename T>
void asc_dump_ubuf(const T* data, uint32_t tag, uint32_t count, AIVSIM_CALLER) {
  using namespace aivsim;
  const auto address = static_cast<uint32_t>(isa::block_context().ub_offset(reinterpret_cast<uintptr_t>(data)));
  ascendc::dump(ascendc::Local{.address = address, .type = isa::element_type_of<T>()}, tag, count, {},
                reg::origin(site, "asc_dump_ubuf"));
}

template <typename T>
void asc_dump_gm(const T* data, uint32_t tag, uint32_t count, AIVSIM_CALLER) {
  using namespace aivsim;
  ascendc::dump(ascendc::Global{reinterpret_cast<uintptr_t>(data), isa::element_type_of<T>()}, tag, count, {},
                reg::origin(site, "asc_dump_gm"));
}

template <typename T>
void asc_dump_reg(const AscendC::Reg::RegTensor<T>& lanes, uint32_t tag, uint32_t count, AIVSIM_CALLER) {
  using namespace aivsim;
  ascendc::dump(lanes.reg[0], isa::element_type_of<T>(), tag, count, reg::origin(site, "asc_dump_reg"));
}

// UB lies below 4 GiB, and global memory above.
template <typename T>
void asc_dump(const T* data, uint32_t tag, uint32_t count, AIVSIM_CALLER) {
  const bool in_ub = reinterpret_cast<uintptr_t>(data) <= UINT32_MAX;
  in_ub ? asc_dump_ubuf(data, tag, count, site) : asc_dump_gm(data, tag, count, site);
}

template <typename T>
void asc_dump(const AscendC::Reg::RegTensor<T>& lanes, uint32_t tag, uint32_t count, AIVSIM_CALLER) {
  asc_dump_reg(lanes, tag, count, site);
}
