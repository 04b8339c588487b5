// Strict reading of the JSON that users write. A byte order mark, CRLF and comments are accepted; duplicate keys are
// not. Everything here throws InputError with the file, line, column and key at fault.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isa/core/element_type.h"
#include "sim/config/input_error.h"

namespace aivsim::config {

inline constexpr size_t kMaxJsonBytes = 4 << 20;
inline constexpr size_t kMaxJsonValues = 200'000;
inline constexpr size_t kMaxJsonDepth = 32;
inline constexpr size_t kMaxJsonKeyLength = 256;  // of a whole dotted key

struct JsonMember;

// An immutable value and the place where it was written. Cheap to copy; it keeps its text alive.
class JsonValue {
 public:
  enum class Kind : uint8_t { null, boolean, number, string, array, object };

  static JsonValue read_file(const std::filesystem::path& path);
  // `file` names the text in messages.
  static JsonValue parse(std::string text, const std::filesystem::path& file);
  // The value of `--set KEY=TEXT`. Text that is not JSON is a string.
  static JsonValue from_argument(const std::string& key, const std::string& text);

  Kind kind() const;
  bool is_object() const { return kind() == Kind::object; }
  bool is_array() const { return kind() == Kind::array; }
  bool is_string() const { return kind() == Kind::string; }
  bool is_number() const { return kind() == Kind::number; }

  // Any spelling of a whole number, such as 1e6 or 4.0. Both limits are allowed.
  int64_t integer(int64_t least, int64_t most) const;
  uint64_t unsigned_integer(uint64_t most = UINT64_MAX) const;
  double number() const;
  double number(double least, double most) const;
  bool boolean() const;
  const std::string& string() const;
  // The index of the string in `names`, whatever its letter case and surrounding spaces.
  size_t one_of(const std::vector<std::string>& names) const;
  isa::ElementType element_type() const;
  // A string, taken relative to the folder of the file it is written in.
  std::filesystem::path path() const;

  const std::vector<JsonValue>& array() const;
  // In the order written.
  const std::vector<JsonMember>& members() const;
  // These three ignore the letter case of keys.
  std::optional<JsonValue> find(std::string_view name) const;
  JsonValue at(std::string_view name) const;
  void allow_only(const std::vector<std::string>& names) const;

  // A copy with `value` at a dotted key, such as "ub.bytes" or "args.2.shape". Missing objects on the way are made.
  // Letter case is ignored in the key's first `caseless_parts` parts.
  JsonValue with(std::string_view dotted_key, const JsonValue& value, size_t caseless_parts = SIZE_MAX) const;

  // Dotted, from the top of the file: "args.2.shape".
  const std::string& key() const;
  // Empty for a value from the command line.
  const std::filesystem::path& file() const;
  // "job.json:3:12: shape", or "--set shape".
  std::string place() const;
  // Throws "PLACE: CAUSE".
  [[noreturn]] void fail(std::string_view cause) const;
  // Returns action(), but puts this place before the message of any InputError that it throws.
  template <typename Action>
  auto blame(const Action& action) const {
    try {
      return action();
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  // The whole text that the value was read from, and the part of it that spells the value.
  std::string_view document() const;
  std::string_view spelling() const;

  struct Node;
  explicit JsonValue(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

 private:
  void require(Kind wanted, std::string_view description) const;

  std::shared_ptr<const Node> node_;
};

// The JSON for a string.
std::string json_string(const std::string& content);

struct JsonMember {
  std::string name;
  JsonValue value;
};

}  // namespace aivsim::config
