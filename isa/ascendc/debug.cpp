#include "isa/ascendc/debug.h"

#include <cinttypes>
#include <cstdarg>
#include <cstdlib>
#include <cstring>

namespace aivsim::ascendc {

namespace {

void print_element(isa::ElementType type, uint64_t encoded) {
  if (type == isa::ElementType::int64) {
    std::printf("%" PRId64, static_cast<int64_t>(encoded));
  } else if (type == isa::ElementType::uint64) {
    std::printf("%" PRIu64, encoded);
  } else {
    std::printf(is_floating(type) ? "%f" : "%.0f", decode_number(type, encoded));
  }
}

// One line of values, or one for each row of the shape.
void print_tensor(const uint8_t* data, uint64_t address, isa::ElementType type, const char* position, uint32_t tag,
                  uint32_t count, const AscendC::ShapeInfo& shape, const Origin& origin) {
  if (bytes(type) == 0 || info(type).kind == isa::NumberKind::complex) {
    stop(isa::FindingKind::unsupported, origin, "%s cannot be printed", name(type));
  }
  std::printf("DumpTensor: desc=%u, addr=%" PRIx64 ", data_type=%s, position=%s, dump_size=%u\n", tag, address,
              name(type), position, count);
  const uint32_t last_extent = shape.shapeDim > 0 ? shape.shape[shape.shapeDim - 1] : 0;
  const uint32_t row = last_extent > 0 ? last_extent : count;
  for (uint32_t i = 0; i < count; ++i) {
    uint64_t encoded = 0;
    std::memcpy(&encoded, data + uint64_t{i} * bytes(type), bytes(type));
    std::fputs(i % row == 0 ? "[" : ", ", stdout);
    print_element(type, encoded);
    if ((i + 1) % row == 0 || i + 1 == count) std::puts("]");
  }
}

}  // namespace

void print_to(std::FILE* stream, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  std::vfprintf(stream, format, arguments);
  va_end(arguments);
}

void fail_formatted(const Origin& origin, const char* condition, const char* format, ...) {
  char text[512];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  int length = static_cast<int>(std::strlen(text));
  while (length > 0 && text[length - 1] == '\n') --length;
  const char* separator = length > 0 ? ": " : "";

  if (isa::inside_launch()) {
    stop(isa::FindingKind::trap, origin, "the assertion `%s` failed%s%.*s", condition, separator, length, text);
  }
  std::fprintf(stderr, "%s:%u: the assertion `%s` failed%s%.*s\n", origin.file, origin.line, condition, separator,
               length, text);
  std::abort();
}

void dump(const isa::VectorRegister& lanes, isa::ElementType type, uint32_t tag, uint32_t count, const Origin& origin) {
  if (uint64_t{count} * bytes(type) > sizeof lanes.bytes) {
    stop(isa::FindingKind::bounds, origin, "a register has fewer than %u elements of %s", count, name(type));
  }
  print_tensor(lanes.bytes, 0, type, "REG", tag, count, {}, origin);
}

void dump(const Local& tensor, uint32_t tag, uint32_t count, const AscendC::ShapeInfo& shape, const Origin& origin) {
  const uint64_t end = tensor.checked_address(origin) + uint64_t{count} * bytes(tensor.type);
  if (end > addressable_ub_bytes()) {
    stop(isa::FindingKind::bounds, origin, "%u elements from byte %u run past the end of UB", count, tensor.address);
  }
  print_tensor(isa::block_context().ub + tensor.address, tensor.address, tensor.type, "UB", tag, count, shape, origin);
}

void dump(const Global& tensor, uint32_t tag, uint32_t count, const AscendC::ShapeInfo& shape, const Origin& origin) {
  print_tensor(reinterpret_cast<const uint8_t*>(tensor.address), tensor.address, tensor.type, "GM", tag, count, shape,
               origin);
}

}  // namespace aivsim::ascendc
