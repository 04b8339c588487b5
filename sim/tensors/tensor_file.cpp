#include "sim/tensors/tensor_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>

#include "sim/config/input_error.h"
#include "sim/config/names.h"
#include "sim/config/printable.h"

namespace aivsim::tensors {

using isa::ElementType;

static_assert(std::endian::native == std::endian::little);

TensorFile::TensorFile(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code error;
  data_bytes_ = std::filesystem::file_size(path_, error);
  if (error) fail("cannot read: " + error.message());
  input_.open(path_, std::ios::binary);
  if (!input_) fail(fmt::format("cannot read: {}", std::strerror(errno)));

  std::string magic(kNpyMagic.size(), '\0');
  input_.read(magic.data(), static_cast<std::streamsize>(magic.size()));
  if (magic != kNpyMagic) {
    if (config::same_name(path_.extension().string(), ".npy")) fail("it does not start as a .npy file does");
    input_.clear();
    input_.seekg(0);
    return;
  }
  try {
    header_ = read_npy_header(input_);
  } catch (const config::InputError& cause) {
    fail(cause.what());
  }
  data_bytes_ -= input_.tellg();
  if (data_bytes_ != header_->layout.bytes()) {
    fail(fmt::format("it has {} bytes of data, but its header says {}, which takes {}", data_bytes_,
                     header_->layout.text(), header_->layout.bytes()));
  }
}

void TensorFile::fail(std::string_view cause) const {
  throw config::InputError(config::printable(fmt::format("{}: {}", path_.string(), cause)));
}

std::optional<Layout> TensorFile::layout() const { return header_ ? std::optional(header_->layout) : std::nullopt; }

void TensorFile::require(const Layout& wanted) const {
  if (!header_) {
    if (data_bytes_ == wanted.bytes()) return;
    fail(fmt::format("it has {} bytes, but {} takes {}", data_bytes_, wanted.text(), wanted.bytes()));
  }
  const Layout& held = header_->layout;
  const bool holds_encodings =
      wanted.type == ElementType::bfloat16 && (held.type == ElementType::uint16 || held.type == ElementType::int16);
  const bool flattened = (held.shape.size() == 1 || wanted.shape.size() == 1) && held.elements() == wanted.elements();
  if ((held.type == wanted.type || holds_encodings) && (held.shape == wanted.shape || flattened)) return;
  fail(fmt::format("it holds {} ({} bytes), but the job needs {} ({} bytes)", held.text(), held.bytes(), wanted.text(),
                   wanted.bytes()));
}

void TensorFile::read(std::span<std::byte> piece) {
  if (readable_in_pieces()) {
    read_bytes(piece);
  } else {
    read_column_major(piece);
  }
  if (!header_ || !header_->big_endian) return;
  const size_t width = isa::bytes(component_type(header_->layout.type));
  for (size_t at = 0; at < piece.size(); at += width) std::ranges::reverse(piece.subspan(at, width));
}

void TensorFile::read_bytes(std::span<std::byte> piece) {
  if (!input_.read(reinterpret_cast<char*>(piece.data()), static_cast<std::streamsize>(piece.size()))) {
    fail("it could not be read to its end");
  }
}

void TensorFile::read_column_major(std::span<std::byte> tensor) {
  const Shape& shape = header_->layout.shape;
  const size_t width = isa::bytes(header_->layout.type);
  std::vector<size_t> strides(shape.size(), width);
  for (size_t axis = shape.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * shape[axis];

  Shape position(shape.size());
  size_t target = 0;
  for (size_t done = 0; done < tensor.size(); done += width) {
    read_bytes(tensor.subspan(target, width));
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      target += strides[axis];
      if (++position[axis] < shape[axis]) break;
      position[axis] = 0;
      target -= strides[axis] * shape[axis];
    }
  }
}

}  // namespace aivsim::tensors
