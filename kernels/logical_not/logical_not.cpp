#include "kernels/logical_not/logical_not.h"

#include <algorithm>
#include <stdexcept>

#include "isa/core/host.h"
#include "kernels/choices.h"
#include "kernels/logical_not/tile_operation.h"

namespace aivsim::kernels {
namespace logical_not {
namespace {

using isa::ElementType;

constexpr uint32_t kDefaultTileBytes = 32 * 1024, kLineBytes = 512;
// More than any UB holds.
constexpr int kMostTileElements = 1 << 24;

// A dense tensor of any rank is one long row, which the blocks share out.
struct Tiling {
  uint64_t elements = 0, block_elements = 0;
  uint32_t blocks = 0, buffers = 0, tile_elements = 0;
  uint32_t input_pitch = 0, output_pitch = 0;  // from one buffer to the next
  bool barriers = false;
};

constexpr uint64_t divide_up(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit; }
constexpr uint64_t round_up(uint64_t value, uint64_t unit) { return divide_up(value, unit) * unit; }

template <typename T>
Tiling tile(const Request& request) {
  const isa::Platform platform = isa::platform();
  Tiling tiling{.elements = static_cast<uint64_t>(request.elements()),
                .blocks = chosen_blocks(request),
                .buffers = chosen_buffers(request),
                .barriers = platform.generation == isa::Generation::a2};
  const uint64_t share = divide_up(tiling.elements, tiling.blocks);
  tiling.block_elements = round_up(share, share > kLineBytes ? kLineBytes : isa::kBlockBytes);

  // Buffers are whole repeats, which the A2's compare reads.
  const uint64_t room = std::max(platform.ub_bytes, Scratch<T>::kBytes) - Scratch<T>::kBytes;
  const uint64_t most_elements = room / tiling.buffers / (sizeof(T) + 1) / isa::kRepeatBytes * isa::kRepeatBytes;
  const uint64_t most_bytes = std::min<uint64_t>(most_elements, kMostTileElements) * sizeof(T);
  const uint64_t tile_bytes = chosen_tile_bytes(request, kDefaultTileBytes, isa::kBlockBytes, most_bytes);
  tiling.tile_elements = tile_bytes / sizeof(T);
  tiling.input_pitch = round_up(tile_bytes, isa::kRepeatBytes);
  tiling.output_pitch = round_up(tiling.tile_elements, isa::kBlockBytes);
  return tiling;
}

template <typename T>
auto global_row(__gm__ T* data, uint32_t elements) {
  using Shape = ::pto::Shape<1, 1, 1, 1, ::pto::DYNAMIC>;
  return ::pto::GlobalTensor<T, Shape, ::pto::Stride<0, 0, 0, 0, 1>>(data, Shape(elements));
}

template <typename T>
using Staged = TileTensor<T, LocalLayout1Dim<kMostTileElements>>;

// Each buffer has a flag each way between its copy engine and the vector pipe.
template <typename T>
__global__ AICORE void kernel(__gm__ T* x, __gm__ uint8_t* y, const Tiling& tiling) {
  const uint64_t begin = get_block_idx() * tiling.block_elements;
  const uint64_t end = std::min(begin + tiling.block_elements, tiling.elements);
  const uint64_t outputs = tiling.buffers * tiling.input_pitch;
  const uint64_t scratch = outputs + tiling.buffers * tiling.output_pitch;
  const uint64_t round = uint64_t{tiling.buffers} * tiling.tile_elements;

  uint32_t buffer = 0;
  for (uint64_t at = begin; at < end; at += tiling.tile_elements, buffer = (buffer + 1) % tiling.buffers) {
    const uint32_t elements = std::min<uint64_t>(tiling.tile_elements, end - at);
    const bool used_before = at - begin >= round, used_again = at + round < end;
    const uint64_t input = buffer * tiling.input_pitch, output = outputs + buffer * tiling.output_pitch;

    if (used_before) wait_flag(PIPE_V, PIPE_MTE2, buffer);
    ::pto::TLOAD(row_at<T, kMostTileElements>(input, elements), global_row(x + at, elements));
    set_flag(PIPE_MTE2, PIPE_V, buffer);

    wait_flag(PIPE_MTE2, PIPE_V, buffer);
    if (used_before) wait_flag(PIPE_MTE3, PIPE_V, buffer);
    logical_not(Staged<bool>(output, Shape1Dim(elements)), Staged<T>(input, Shape1Dim(elements)), scratch,
                tiling.barriers);
    if (used_again) set_flag(PIPE_V, PIPE_MTE2, buffer);
    set_flag(PIPE_V, PIPE_MTE3, buffer);

    wait_flag(PIPE_V, PIPE_MTE3, buffer);
    ::pto::TSTORE(global_row(y + at, elements), row_at<uint8_t, kMostTileElements>(output, elements));
    if (used_again) set_flag(PIPE_MTE3, PIPE_V, buffer);
  }
}

template <typename T>
void launch_as(const Request& request, void* x, void* y) {
  const Tiling tiling = tile<T>(request);
  isa::launch({"logical_not", tiling.blocks}, [&] { kernel(static_cast<T*>(x), static_cast<uint8_t*>(y), tiling); });
}

void launch(const Request& request, void* x, void* y) {
  switch (request.type) {
    case ElementType::boolean:
    case ElementType::uint8: return launch_as<uint8_t>(request, x, y);
    case ElementType::int8: return launch_as<int8_t>(request, x, y);
    case ElementType::float16: return launch_as<half>(request, x, y);
    case ElementType::float32: return launch_as<float>(request, x, y);
    default: throw std::invalid_argument("dtype: must be bool, int8, uint8, float16 or float32");
  }
}

// A value is zero if all its bits are, a float's sign apart.
template <typename Bits>
void mark_zeros(const void* x, uint8_t* y, size_t elements, Bits significant) {
  for (size_t i = 0; i < elements; ++i) y[i] = (static_cast<const Bits*>(x)[i] & significant) == 0 ? 1 : 0;
}

void reference(ElementType type, const void* x, void* y, size_t elements) {
  auto* const result = static_cast<uint8_t*>(y);
  if (type == ElementType::float32) return mark_zeros<uint32_t>(x, result, elements, 0x7fff'ffff);
  if (type == ElementType::float16) return mark_zeros<uint16_t>(x, result, elements, 0x7fff);
  mark_zeros<uint8_t>(x, result, elements, 0xff);
}

std::vector<ElementType> types() {
  return {ElementType::boolean, ElementType::int8, ElementType::uint8, ElementType::float16, ElementType::float32};
}

}  // namespace
}  // namespace logical_not

const Kernel kLogicalNot{.name = "logical_not",
                         .description = "y = (x == 0), in PTO tiles",
                         .a2_types = logical_not::types(),
                         .a950_types = logical_not::types(),
                         .output_type = isa::ElementType::boolean,
                         .launch = logical_not::launch,
                         .reference = logical_not::reference};

}  // namespace aivsim::kernels
