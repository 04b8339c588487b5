#include "sim/config/json_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/config/input_error.h"
#include "sim/config/input_log.h"
#include "sim/config/json_node.h"
#include "sim/config/names.h"
#include "sim/config/parse_number.h"

namespace aivsim::config {
namespace {

using Kind = JsonValue::Kind;

std::string describe(const JsonValue::Node& node) {
  switch (node.kind) {
    case Kind::array: return "a list";
    case Kind::object: return "an object";
    case Kind::string: return "the string " + in_quotes(node.text);
    default: return node.text.substr(0, 40);
  }
}

template <typename T>
T whole_number(const JsonValue& value, const JsonValue::Node& node, T least, T most) {
  std::optional<T> whole;
  if (value.is_number()) {
    whole = parse_number<T>(node.text);
    // Up to 2^53, a double holds every whole number exactly.
    const double real = value.number();
    if (!whole && real == std::trunc(real) && std::abs(real) < 0x1p53 && real >= static_cast<double>(least)) {
      whole = static_cast<T>(real);
    }
  }
  if (!whole || *whole < least || *whole > most) {
    value.fail(fmt::format("must be a whole number from {} to {}, not {}", least, most, describe(node)));
  }
  return *whole;
}

}  // namespace

Kind JsonValue::kind() const { return node_->kind; }
const std::string& JsonValue::key() const { return node_->key; }
const std::filesystem::path& JsonValue::file() const { return node_->document->file; }
std::string JsonValue::place() const { return node_->document->place(node_->begin, node_->key); }
std::string_view JsonValue::document() const { return node_->document->text; }
std::string_view JsonValue::spelling() const { return document().substr(node_->begin, node_->end - node_->begin); }

void JsonValue::fail(std::string_view cause) const { throw InputError(fmt::format("{}: {}", place(), cause)); }

void JsonValue::require(Kind wanted, std::string_view description) const {
  if (kind() != wanted) fail(fmt::format("must be {}, not {}", description, describe(*node_)));
}

int64_t JsonValue::integer(int64_t least, int64_t most) const { return whole_number(*this, *node_, least, most); }

uint64_t JsonValue::unsigned_integer(uint64_t most) const { return whole_number<uint64_t>(*this, *node_, 0, most); }

double JsonValue::number() const {
  require(Kind::number, "a number");
  // The parser has refused what overflows, so only underflow fails here.
  return parse_number<double>(node_->text).value_or(0);
}

double JsonValue::number(double least, double most) const {
  const double value = number();
  if (value < least || value > most) fail(fmt::format("must be from {} to {}, not {}", least, most, value));
  return value;
}

bool JsonValue::boolean() const {
  require(Kind::boolean, "true or false");
  return node_->text == "true";
}

const std::string& JsonValue::string() const {
  // On the command line, strings have no quotes.
  if (!file().empty() || !is_number()) require(Kind::string, "a string");
  return node_->text;
}

size_t JsonValue::one_of(const std::vector<std::string>& names) const {
  if (const auto index = find_name(string(), names)) return *index;
  fail(fmt::format("{} is unknown; {}", in_quotes(string()), suggest(string(), names)));
}

isa::ElementType JsonValue::element_type() const {
  if (const auto type = find_element_type(string())) return *type;
  return static_cast<isa::ElementType>(one_of(element_type_names()));
}

std::filesystem::path JsonValue::path() const {
  if (string().empty()) fail("must be a path, not an empty string");
  std::filesystem::path named = file().parent_path() / string();
  InputLog::note(named);
  return named;
}

const std::vector<JsonValue>& JsonValue::array() const {
  require(Kind::array, "a list");
  return node_->elements;
}

const std::vector<JsonMember>& JsonValue::members() const {
  require(Kind::object, "an object");
  return node_->members;
}

std::optional<JsonValue> JsonValue::find(std::string_view name) const {
  for (const JsonMember& member : members()) {
    if (same_name(member.name, name)) return member.value;
  }
  return std::nullopt;
}

JsonValue JsonValue::at(std::string_view name) const {
  if (const auto value = find(name)) return *value;
  fail(fmt::format("the key '{}' is missing", name));
}

void JsonValue::allow_only(const std::vector<std::string>& names) const {
  std::vector<bool> seen(names.size());
  for (const auto& [name, value] : members()) {
    const auto index = find_name(name, names);
    if (index && !seen[*index]) {
      seen[*index] = true;
      continue;
    }
    const Node& member = *value.node_;
    const std::string where = member.document->place(member.name_begin, value.file().empty() ? member.key : key());
    if (index) throw InputError(fmt::format("{}: duplicate key {}", where, in_quotes(name)));
    throw InputError(fmt::format("{}: unknown key {}; {}", where, in_quotes(name), suggest(name, names)));
  }
}

JsonValue JsonValue::with(std::string_view dotted_key, const JsonValue& value, size_t caseless_parts) const {
  if (dotted_key.size() > kMaxJsonKeyLength) value.fail(fmt::format("a key longer than {}", kMaxJsonKeyLength));
  const size_t dot = dotted_key.find('.');
  const std::string name(dotted_key.substr(0, dot));
  const auto copy = std::make_shared<Node>(*node_);
  JsonValue* child = nullptr;
  if (is_array()) {
    const auto index = parse_number<size_t>(name);
    if (!index || *index >= copy->elements.size()) {
      value.fail(fmt::format("'{}' has {} entries, numbered from 0", key(), copy->elements.size()));
    }
    child = &copy->elements[*index];
  } else if (is_object()) {
    auto member = std::ranges::find(copy->members, name, &JsonMember::name);
    if (member == copy->members.end() && caseless_parts > 0) {
      member = std::ranges::find_if(copy->members, [&](const JsonMember& old) { return same_name(old.name, name); });
    }
    if (member == copy->members.end()) {
      const Node& origin = *value.node_;
      Node empty{origin.document,
                 key().empty() ? name : key() + '.' + name,
                 origin.begin,
                 origin.begin,
                 origin.begin,
                 Kind::object,
                 "",
                 {},
                 {}};
      member = copy->members.insert(member, {name, JsonValue(std::make_shared<Node>(std::move(empty)))});
    }
    child = &member->value;
  } else {
    value.fail(fmt::format("'{}' has no keys of its own", key()));
  }
  *child = dot == std::string_view::npos
               ? value
               : child->with(dotted_key.substr(dot + 1), value, std::max<size_t>(caseless_parts, 1) - 1);
  return JsonValue(copy);
}

}  // namespace aivsim::config
