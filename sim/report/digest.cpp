#include "sim/report/digest.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <array>
#include <fstream>

namespace aivsim::report {

Digest::Digest() : state_(XXH3_createState(), XXH3_freeState) { XXH3_128bits_reset(state_.get()); }

Digest& Digest::add(std::string_view bytes) {
  XXH3_128bits_update(state_.get(), bytes.data(), bytes.size());
  return *this;
}

Digest& Digest::add_field(std::string_view text) { return add(fmt::format("{}:", text.size())).add(text); }

Digest& Digest::add_file(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return *this;
  std::ifstream file(path, std::ios::binary);
  std::array<char, size_t{1} << 15> piece;
  while (file.read(piece.data(), piece.size()).gcount() > 0) add({piece.data(), static_cast<size_t>(file.gcount())});
  return *this;
}

std::string Digest::hex() const {
  const XXH128_hash_t hash = XXH3_128bits_digest(state_.get());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace aivsim::report
