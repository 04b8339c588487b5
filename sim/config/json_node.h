// What a JsonValue refers to: shared by the parser and the getters.
#pragma once

#include "sim/config/json_file.h"

namespace aivsim::config {

struct JsonDocument {
  std::string text;
  std::filesystem::path file;

  // "job.json:3:12: KEY"
  std::string place(size_t offset, std::string_view key) const;
};

struct JsonValue::Node {
  std::shared_ptr<const JsonDocument> document;
  std::string key;
  size_t name_begin = 0;  // of a member's name; otherwise `begin`
  size_t begin = 0, end = 0;

  Kind kind = Kind::null;
  std::string text;  // a string's content, or another scalar's spelling
  std::vector<JsonValue> elements;
  std::vector<JsonMember> members;
};

}  // namespace aivsim::config
