// Stores that combine with global memory, the 950's scalar atomics, and the scalar unit's data cache.
#pragma once

#include <cstdint>

#include "isa/ascendc/tensor.h"

namespace aivsim::ascendc {

inline void set_atomic_mode(isa::AtomicMode mode, isa::ElementType type, const Origin& origin) {
  core_state().atomic_mode = mode;
  issue(isa::StateWrite{isa::StateRegister::atomic_mode, static_cast<uint64_t>(mode), static_cast<uint64_t>(type)},
        origin);
}

// Replaces a value in global memory by update(value), past the data cache, and returns the old one.
template <typename T, typename Update>
T scalar_atomic(T* address, const Origin& origin, Update update) {
  const isa::ScalarAccess access{isa::ScalarKind::atomic, isa::MemorySpace::gm, sizeof(T),
                                 reinterpret_cast<uintptr_t>(address)};
  T& value = *static_cast<T*>(issue(access, origin));
  const T old = value;
  value = update(old);
  return old;
}

template <typename T>
isa::ScalarAccess element_at(const T* address, const Origin& origin) {
  return element_access(Global{reinterpret_cast<uintptr_t>(address), isa::element_type_of<T>()}, origin);
}

inline void flush_data_cache(bool all_lines, const void* address, const Origin& origin) {
  issue(isa::ScalarAccess{all_lines ? isa::ScalarKind::flush_all : isa::ScalarKind::flush_line, isa::MemorySpace::gm, 0,
                          reinterpret_cast<uintptr_t>(address)},
        origin);
}

}  // namespace aivsim::ascendc

namespace AscendC {

#define AIVSIM_ATOMIC_MODE(Name, mode)                                                                           \
  template <typename T>                                                                                          \
  void Name(AIVSIM_CALLER) {                                                                                     \
    aivsim::ascendc::set_atomic_mode(mode, aivsim::isa::element_type_of<T>(), aivsim::reg::origin(site, #Name)); \
  }
AIVSIM_ATOMIC_MODE(SetAtomicAdd, aivsim::isa::AtomicMode::add)
AIVSIM_ATOMIC_MODE(SetAtomicMax, aivsim::isa::AtomicMode::max)
AIVSIM_ATOMIC_MODE(SetAtomicMin, aivsim::isa::AtomicMode::min)
AIVSIM_ATOMIC_MODE(SetAtomicType, aivsim::ascendc::core_state().atomic_mode)
#undef AIVSIM_ATOMIC_MODE

inline void DisableDmaAtomic(AIVSIM_CALLER) {
  aivsim::ascendc::set_atomic_mode(aivsim::isa::AtomicMode::none, aivsim::isa::ElementType::float32,
                                   aivsim::reg::origin(site, "DisableDmaAtomic"));
}
inline void SetAtomicNone(AIVSIM_CALLER) { DisableDmaAtomic(site); }

#define AIVSIM_SCALAR_ATOMIC(Name, result)                                                                 \
  template <typename T>                                                                                    \
  T Name(T* address, std::type_identity_t<T> value, AIVSIM_CALLER) {                                       \
    return aivsim::ascendc::scalar_atomic(address, aivsim::reg::origin(site, #Name),                       \
                                          [&]([[maybe_unused]] T old) { return static_cast<T>(result); }); \
  }
AIVSIM_SCALAR_ATOMIC(AtomicAdd, old + value)
AIVSIM_SCALAR_ATOMIC(AtomicMax, old < value ? value : old)
AIVSIM_SCALAR_ATOMIC(AtomicMin, value < old ? value : old)
AIVSIM_SCALAR_ATOMIC(AtomicExch, value)
#undef AIVSIM_SCALAR_ATOMIC

template <typename T>
T AtomicCas(T* address, std::type_identity_t<T> expected, std::type_identity_t<T> value, AIVSIM_CALLER) {
  return aivsim::ascendc::scalar_atomic(address, aivsim::reg::origin(site, "AtomicCas"),
                                        [&](T old) { return old == expected ? value : old; });
}

// An access that goes past the data cache is simulated as one through a line that is flushed.
template <typename T>
T ReadGmByPassDCache(const T* address, AIVSIM_CALLER) {
  using namespace aivsim::ascendc;
  const Origin call = origin(site, "ReadGmByPassDCache");
  flush_data_cache(false, address, call);
  return aivsim::isa::from_bits<T>(load_scalar(element_at(address, call), call));
}

template <typename T>
void WriteGmByPassDCache(T* address, std::type_identity_t<T> value, AIVSIM_CALLER) {
  using namespace aivsim::ascendc;
  const Origin call = origin(site, "WriteGmByPassDCache");
  store_scalar(element_at(address, call), aivsim::isa::to_bits(value), call);
  flush_data_cache(false, address, call);
}

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <typename T, CacheLine Lines, DcciDst = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor, AIVSIM_CALLER) {
  aivsim::ascendc::flush_data_cache(Lines == CacheLine::ENTIRE_DATA_CACHE, tensor.GetPhyAddr(),
                                    aivsim::reg::origin(site, "DataCacheCleanAndInvalid"));
}

}  // namespace AscendC
