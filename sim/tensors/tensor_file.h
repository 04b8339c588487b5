#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <span>

#include "sim/tensors/npy.h"

namespace aivsim::tensors {

// An open .npy file, or a raw one: little-endian, row-major and without a header, as NumPy's tofile writes.
// Every call throws config::InputError, naming the file.
class TensorFile {
 public:
  explicit TensorFile(std::filesystem::path path);

  // Nothing for a raw file.
  std::optional<Layout> layout() const;
  uint64_t data_bytes() const { return data_bytes_; }
  // Throws unless the file can stand for such a tensor.
  void require(const Layout& wanted) const;

  // Whether read() may be given the tensor in several pieces.
  bool readable_in_pieces() const { return !header_ || !header_->column_major; }
  // The next whole elements, little-endian and row-major.
  void read(std::span<std::byte> piece);

 private:
  [[noreturn]] void fail(std::string_view cause) const;
  void read_bytes(std::span<std::byte> piece);
  void read_column_major(std::span<std::byte> tensor);

  std::filesystem::path path_;
  std::ifstream input_;
  std::optional<NpyHeader> header_;
  uint64_t data_bytes_ = 0;
};

}  // namespace aivsim::tensors
