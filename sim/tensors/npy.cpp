#include "sim/tensors/npy.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "sim/config/input_error.h"
#include "sim/config/names.h"

namespace aivsim::tensors {
namespace {

using config::InputError;
using isa::ElementType;

constexpr size_t kMaxHeaderBytes = 1 << 20;
constexpr size_t kDataAlignment = 64;

std::string type_code(ElementType type) {
  if (type == ElementType::boolean) return "b1";
  if (type == ElementType::bfloat16) return "V2";
  constexpr std::string_view kKindLetters = "uifc";
  return fmt::format("{}{}", kKindLetters[static_cast<size_t>(isa::info(type).kind)], isa::bytes(type));
}

// The header is a Python dictionary: {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }
class HeaderParser {
 public:
  explicit HeaderParser(std::string_view text) : rest_(text) {}

  NpyHeader parse() {
    std::set<std::string_view> missing{"descr", "fortran_order", "shape"};
    expect("{");
    while (!accept("}")) {
      const std::string_view key = string();
      if (missing.erase(key) == 0) throw InputError("its header has the unexpected key " + config::in_quotes(key));
      expect(":");
      if (key == "descr") read_type();
      if (key == "fortran_order") read_order();
      if (key == "shape") read_shape();
      accept(",");
    }
    if (!missing.empty()) throw InputError(fmt::format("its header lacks '{}'", *missing.begin()));
    return header_;
  }

 private:
  [[noreturn]] void fail() const { throw InputError("its header is damaged at " + config::in_quotes(rest_)); }

  void skip_spaces() { rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t\r\n"))); }

  bool accept(std::string_view token) {
    skip_spaces();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail();
  }

  std::string_view string() {
    if (!accept("'")) expect("\"");
    const size_t end = rest_.find_first_of("'\"");
    if (end == std::string_view::npos) fail();
    const std::string_view content = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return content;
  }

  void read_type() {
    if (accept("[")) throw InputError("it holds records, not numbers");
    const std::string_view described = string();
    header_.big_endian = described.starts_with('>');
    const std::string_view code = described.substr(described.find_first_of("<>|=") == 0 ? 1 : 0);
    for (size_t index = 0; index < isa::kElementTypeCount; ++index) {
      header_.layout.type = static_cast<ElementType>(index);
      if (header_.layout.type != ElementType::int4 && code == type_code(header_.layout.type)) return;
    }
    throw InputError(fmt::format("its type {} is not a bool, integer, floating or complex type that a chip has",
                                 config::in_quotes(described)));
  }

  void read_order() {
    header_.column_major = accept("True");
    if (!header_.column_major) expect("False");
  }

  void read_shape() {
    expect("(");
    while (!accept(")")) {
      int64_t extent = 0;
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), extent);
      if (error != std::errc() || extent < 0) fail();
      rest_.remove_prefix(end - rest_.data());
      header_.layout.shape.push_back(extent);
      accept("L");  // Python 2's long integers
      accept(",");
    }
  }

  std::string_view rest_;
  NpyHeader header_;
};

std::string read_exactly(std::istream& input, size_t count) {
  std::string bytes(count, '\0');
  if (!input.read(bytes.data(), static_cast<std::streamsize>(count))) {
    throw InputError(fmt::format("it ends inside its header, with {} of the next {} bytes", input.gcount(), count));
  }
  return bytes;
}

}  // namespace

NpyHeader read_npy_header(std::istream& input) {
  const int version = static_cast<unsigned char>(read_exactly(input, 2).front());
  if (version < 1 || version > 3) throw InputError(fmt::format("its format version is {}, not 1, 2 or 3", version));
  const std::string length_bytes = read_exactly(input, version == 1 ? 2 : 4);
  uint32_t length = 0;
  length_bytes.copy(reinterpret_cast<char*>(&length), length_bytes.size());
  if (length > kMaxHeaderBytes) {
    throw InputError(fmt::format("its header claims {} bytes; the limit is {}", length, kMaxHeaderBytes));
  }
  NpyHeader header = HeaderParser(read_exactly(input, length)).parse();
  if (!header.layout.within_limits()) {
    throw InputError(
        fmt::format("its shape is past the limits of {} dimensions and {} GiB", kMaxRank, kMaxBytes >> 30));
  }
  return header;
}

std::string npy_header(const Layout& layout) {
  std::string text = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                 isa::bytes(layout.type) == 1 ? '|' : '<', type_code(layout.type),
                                 fmt::join(layout.shape, ", "), layout.shape.size() == 1 ? "," : "");
  std::string start = std::string(kNpyMagic) + '\1' + '\0';
  const size_t unpadded = start.size() + sizeof(uint16_t) + text.size() + 1;
  text += std::string(-unpadded % kDataAlignment, ' ') + '\n';
  return start + static_cast<char>(text.size() & 0xFF) + static_cast<char>(text.size() >> 8) + text;
}

}  // namespace aivsim::tensors
