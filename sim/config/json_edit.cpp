#include "sim/config/json_edit.h"

#include <fmt/format.h>

namespace aivsim::config {
namespace {

size_t begin_of(const JsonValue& value) { return value.spelling().data() - value.document().data(); }
size_t end_of(const JsonValue& value) { return begin_of(value) + value.spelling().size(); }

// The new member gets a line of its own if the closing brace has one.
void add_member(std::string& document, const JsonValue& object, const std::string& member) {
  const size_t brace = end_of(object) - 1;
  const size_t content_end = document.find_last_not_of(" \t\r\n", brace - 1) + 1;
  const size_t line_end = document.find_first_of("\r\n", content_end);
  const bool is_first = object.members().empty();
  if (line_end < brace) {
    const size_t line = document.find_last_of("\r\n", is_first ? brace : begin_of(object.members().back().value)) + 1;
    const std::string indent = document.substr(line, document.find_first_not_of(" \t", line) - line);
    document.insert(line_end, (document.compare(line_end, 2, "\r\n") == 0 ? "\r\n" : "\n") + indent + member);
  } else {
    document.insert(content_end, (is_first ? "" : " ") + member);
  }
  if (!is_first) document.insert(end_of(object.members().back().value), 1, ',');
}

}  // namespace

JsonValue with_member_text(const JsonValue& top, const std::vector<std::string>& keys, std::string text) {
  JsonValue found = top;
  size_t depth = 0;
  while (depth < keys.size() && found.find(keys[depth])) found = found.at(keys[depth++]);
  std::string document(top.document());
  if (depth == keys.size()) {
    document.replace(begin_of(found), found.spelling().size(), text);
  } else {
    for (size_t inner = keys.size() - 1; inner > depth; --inner)
      text = fmt::format("{{{}: {}}}", json_string(keys[inner]), text);
    add_member(document, found, fmt::format("{}: {}", json_string(keys[depth]), text));
  }
  return JsonValue::parse(std::move(document), top.file());
}

}  // namespace aivsim::config
