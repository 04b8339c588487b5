// The header of NumPy's .npy format. NumPy has no bfloat16: like ml_dtypes, we store it as two opaque bytes, "V2".
#pragma once

#include <istream>
#include <string>
#include <string_view>

#include "sim/tensors/layout.h"

namespace aivsim::tensors {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

struct NpyHeader {
  Layout layout;
  bool big_endian = false;
  bool column_major = false;
};

// Reads from just after the magic string up to the data. Throws config::InputError with the cause alone.
NpyHeader read_npy_header(std::istream& input);

// What precedes the data of a little-endian, row-major file.
std::string npy_header(const Layout& layout);

}  // namespace aivsim::tensors
