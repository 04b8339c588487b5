// How the wrapper that a job puts round a user's kernel describes that kernel to the simulator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "isa/core/element_type.h"

namespace aivsim::isa {

// A parameter, or a field of a struct.
struct Slot {
  enum class Kind : uint8_t { number, array, record, pointer, pointer_to_numbers };

  Kind kind = Kind::record;
  ElementType type = ElementType::uint8;  // of a number, or of what is pointed to
  size_t bytes = 0;
  size_t count = 1;  // of an array
  size_t offset = 0;
};

struct KernelEntry {
  const Slot* parameters = nullptr;
  size_t parameter_count = 0;
  // arguments[i] points to the bytes of parameter i.
  void (*call)(void* const* arguments) = nullptr;

  // The structs and fields that the job names, in an order that it chose. A struct also has its initial bytes.
  const Slot* fields = nullptr;
  const void* const* records = nullptr;
  uint32_t (*request_tiling)(void* tiling, int64_t elements, uint32_t narrowest_bytes, uint32_t blocks) = nullptr;
};

// The wrapper's one export, a `const KernelEntry* ()` with C linkage.
inline constexpr const char* kKernelEntrySymbol = "aivsim_kernel_entry";

template <typename T>
inline constexpr bool kIsNumber = std::is_arithmetic_v<T> || std::is_same_v<T, Float16> || std::is_same_v<T, BFloat16>;

template <typename Declared>
constexpr Slot slot_of() {
  using T = std::remove_cvref_t<Declared>;
  using Pointee = std::remove_cv_t<std::remove_pointer_t<T>>;
  if constexpr (std::is_enum_v<T>) {
    return slot_of<std::underlying_type_t<T>>();
  } else if constexpr (kIsNumber<T>) {
    return {Slot::Kind::number, element_type_of<T>(), sizeof(T)};
  } else if constexpr (std::is_array_v<T>) {
    return {Slot::Kind::array, {}, sizeof(T), std::extent_v<T>};
  } else if constexpr (kIsNumber<Pointee> && !std::is_same_v<Pointee, uint8_t> && !std::is_same_v<Pointee, char>) {
    return {Slot::Kind::pointer_to_numbers, element_type_of<Pointee>(), sizeof(void*)};
  } else if constexpr (std::is_pointer_v<T>) {
    return {Slot::Kind::pointer, {}, sizeof(void*)};
  } else {
    return {Slot::Kind::record, {}, sizeof(T)};
  }
}

template <typename Record, typename Field>
Slot field_of(const Record& record, const Field& field) {
  Slot slot = slot_of<Field>();
  slot.offset = reinterpret_cast<uintptr_t>(&field) - reinterpret_cast<uintptr_t>(&record);
  return slot;
}

template <typename... Parameters, size_t... Index>
void call_with(void (*kernel)(Parameters...), [[maybe_unused]] void* const* arguments, std::index_sequence<Index...>) {
  kernel(*static_cast<std::remove_reference_t<Parameters>*>(arguments[Index])...);
}

// A wrapper calls this once.
template <typename... Parameters>
KernelEntry entry_of(void (*kernel)(Parameters...)) {
  static constexpr Slot kParameters[] = {slot_of<Parameters>()..., {}};
  static const auto kKernel = kernel;
  return {kParameters, sizeof...(Parameters),
          [](void* const* arguments) { call_with(kKernel, arguments, std::index_sequence_for<Parameters...>{}); }};
}

}  // namespace aivsim::isa
