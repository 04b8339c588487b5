// How a job describes a tensor: its layout, what it holds, and how closely a result must match.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "sim/config/json_file.h"
#include "sim/runtime/session.h"
#include "sim/tensors/comparison.h"
#include "sim/tensors/tensor_file.h"

namespace aivsim::jobs {

using config::JsonValue;

// The encoding of a real `type` for a number, true or false, or one of "nan", "inf" and "-inf".
uint64_t read_number(const JsonValue& value, isa::ElementType type);

// From the object's `dtype` and `shape`, either of which a .npy `file` can supply. The file must agree with them.
tensors::Layout read_layout(const JsonValue& object, const std::optional<JsonValue>& file,
                            const char* type_key = "dtype");

struct Zeros {};
struct Repeated {
  std::vector<std::byte> bytes;
};
struct Seeded {
  uint64_t seed = 0;
  std::optional<std::pair<uint64_t, uint64_t>> range{};  // encodings; without one, values with edge cases
};
using Contents = std::variant<Zeros, Repeated, Seeded, std::filesystem::path>;

// From whichever of `file`, `values`, `fill` and `random` the object has.
std::optional<Contents> read_contents(const JsonValue& object, const tensors::Layout& layout);
// What `"random": {"seed": SEED}` gives.
Seeded default_random(isa::ElementType type, uint64_t seed);

struct ExpectedTensor {
  Contents contents;
  tensors::Tolerance tolerance;
};
// An object, or just a file's name.
ExpectedTensor read_expected(const JsonValue& value, const tensors::Layout& layout);

// Contents ready to be used once. A file is opened at once, so it may then be renamed, as an earlier run's result is.
class ContentSource {
 public:
  ContentSource(const Contents& contents, const tensors::Layout& layout);

  // `tensor` is zeroed.
  void fill(std::span<std::byte> tensor) { read(0, tensor); }
  report::ValueCheck compare(const std::string& name, std::span<const std::byte> actual,
                             const tensors::Tolerance& tolerance);

 private:
  void read(uint64_t first_byte, std::span<std::byte> piece);

  Contents contents_;
  isa::ElementType type_;
  std::optional<tensors::TensorFile> file_;
};

// Refuses, at `value`, tensors that together cannot fit in this computer's memory.
void require_memory(const JsonValue& value, uint64_t bytes);
// Zeroed global memory.
std::span<std::byte> allocate(runtime::Session& session, const std::string& name, uint64_t bytes,
                              isa::HostAccess access = isa::HostAccess::direct);
// Adds NAME.npy to the results.
void save(runtime::Session& session, const std::string& name, const tensors::Layout& layout,
          std::span<const std::byte> data);

}  // namespace aivsim::jobs
