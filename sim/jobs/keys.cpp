#include "sim/jobs/keys.h"

#include <fmt/format.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

#include "sim/config/names.h"

namespace aivsim::jobs {
namespace {

using config::JsonValue;
using config::same_name;

struct Key {
  explicit Key(const std::string& dotted) { boost::split(parts, dotted, boost::is_any_of(".")); }

  bool has(size_t part, const char* name) const { return part < parts.size() && same_name(parts[part], name); }
  bool names_argument() const { return has(0, "args") && parts.size() > 1; }

  // The parts from here on are C++ names.
  size_t first_cpp_name() const {
    if (has(0, "kernel") && (has(1, "defines") || has(1, "attributes"))) return 2;
    return has(0, "args") && has(2, "fields") ? 3 : parts.size();
  }

  std::vector<std::string> parts;
};

std::string position_of(const std::string& name, const std::vector<JsonValue>& arguments) {
  for (size_t index = 0; index < arguments.size(); ++index) {
    const JsonValue& argument = arguments[index];
    if (argument.find("name").value_or(argument.at("kind")).string() == name) return std::to_string(index);
  }
  return name;
}

}  // namespace

bool same_key(const std::string& a, const std::string& b) {
  const Key one(a), other(b);
  if (one.parts.size() != other.parts.size()) return false;
  for (size_t part = 0; part < one.parts.size(); ++part) {
    const bool is_users = part >= one.first_cpp_name() || (part == 1 && one.names_argument());
    if (is_users ? one.parts[part] != other.parts[part] : !same_name(one.parts[part], other.parts[part])) return false;
  }
  return true;
}

JsonValue with_value(const JsonValue& job, const std::string& key, const JsonValue& value) {
  Key path(key);
  if (path.names_argument() && job.find("args")) path.parts[1] = position_of(path.parts[1], job.at("args").array());
  return job.with(fmt::to_string(fmt::join(path.parts, ".")), value, path.first_cpp_name());
}

}  // namespace aivsim::jobs
