// Builds JsonValues from the events of nlohmann's parser, which itself keeps no positions.
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "sim/config/input_error.h"
#include "sim/config/input_log.h"
#include "sim/config/json_node.h"
#include "sim/config/names.h"
#include "sim/config/printable.h"

namespace aivsim::config {
namespace {

using Kind = JsonValue::Kind;
using Node = JsonValue::Node;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

class Builder {
 public:
  Builder(std::shared_ptr<const JsonDocument> document, std::string top_key)
      : document_(std::move(document)), text_(document_->text), input_(document_->text), top_key_(std::move(top_key)) {}

  JsonValue build() {
    if (text_.size() > kMaxJsonBytes)
      fail(0, top_key_, fmt::format("larger than the limit of {} bytes", kMaxJsonBytes));
    // The parser would take it for the end of the text.
    if (const size_t zero = text_.find('\0'); zero != std::string_view::npos) {
      fail(zero, top_key_, "a zero byte; the file must be UTF-8 text");
    }
    if (text_.starts_with(kByteOrderMark)) token_end_ = kByteOrderMark.size();
    nlohmann::json::sax_parse(input_, this, nlohmann::json::input_format_t::json, true, true);
    return JsonValue(top_);
  }

  bool null() { return scalar(Kind::null); }
  bool boolean(bool /*value*/) { return scalar(Kind::boolean); }
  bool number_integer(int64_t /*value*/) { return scalar(Kind::number); }
  bool number_unsigned(uint64_t /*value*/) { return scalar(Kind::number); }
  bool number_float(double /*value*/, const std::string& /*spelling*/) { return scalar(Kind::number); }
  static bool binary(nlohmann::json::binary_t& /*value*/) { return false; }
  bool start_object(size_t /*size*/) { return open(Kind::object); }
  bool start_array(size_t /*size*/) { return open(Kind::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool string(const std::string& content) {
    Node& node = add(Kind::string);
    node.text = content;
    if (content.find('\0') != std::string::npos) fail(node.begin, node.key, "a string may not hold \\u0000");
    return true;
  }

  bool key(const std::string& name) {
    name_ = name;
    name_begin_ = next_token();
    token_end_ = consumed();
    if (!open_.back().names.insert(name).second) {
      fail(name_begin_, open_.back().node->key, fmt::format("duplicate key {}", in_quotes(name)));
    }
    return true;
  }

  [[noreturn]] bool parse_error(size_t read, const std::string& token, const nlohmann::json::exception& error) {
    // The library's message starts with its own number and position, and may quote a token of any length.
    std::string cause = error.what();
    const size_t dash = cause.find(" - ");
    cause.erase(0, dash != std::string::npos ? dash + 3 : cause.find("] ") + 2);
    if (const size_t quote = cause.find("'" + token + "'"); quote != std::string::npos) {
      cause.replace(quote, token.size() + 2, in_quotes(token));
    }
    if (cause.starts_with("unexpected '}'") || cause.starts_with("unexpected ']'")) {
      cause += " (JSON allows no comma after the last entry)";
    }
    fail(std::max<size_t>(read, 1) - 1, top_key_, "not valid JSON: " + cause);
  }

 private:
  struct Container {
    Node* node;
    std::set<std::string> names;
  };

  [[noreturn]] void fail(size_t offset, std::string_view key, std::string_view cause) const {
    throw InputError(fmt::format("{}: {}", document_->place(offset, key), cause));
  }

  size_t consumed() { return input_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in); }

  // The parser has already accepted whatever this skips.
  size_t next_token() const {
    size_t offset = token_end_;
    while (true) {
      offset = text_.find_first_not_of(" \t\r\n,:", offset);
      if (text_[offset] != '/') return offset;
      offset = text_[offset + 1] == '/' ? text_.find_first_of("\r\n", offset) : text_.find("*/", offset + 2) + 2;
    }
  }

  Node& add(Kind kind) {
    const auto node = std::make_shared<Node>();
    node->document = document_;
    node->kind = kind;
    node->name_begin = node->begin = next_token();
    // To end a number, the parser reads one character past it.
    token_end_ = kind == Kind::number ? text_.find_first_not_of("0123456789+-.eE", node->begin) : consumed();
    node->end = token_end_ = std::min(token_end_, text_.size());
    if (open_.empty()) {
      node->key = top_key_;
      top_ = node;
    } else {
      attach(node, *open_.back().node);
    }
    if (++values_ > kMaxJsonValues) fail(node->begin, "", fmt::format("more than {} values", kMaxJsonValues));
    if (node->key.size() > kMaxJsonKeyLength) {
      fail(node->name_begin, "", fmt::format("a key longer than {} characters", kMaxJsonKeyLength));
    }
    return *node;
  }

  void attach(const std::shared_ptr<Node>& node, Node& parent) const {
    if (!parent.key.empty()) node->key = parent.key + '.';
    if (parent.kind == Kind::array) {
      node->key += std::to_string(parent.elements.size());
      parent.elements.emplace_back(node);
    } else {
      node->key += name_;
      node->name_begin = name_begin_;
      parent.members.push_back({name_, JsonValue(node)});
    }
  }

  bool scalar(Kind kind) {
    Node& node = add(kind);
    node.text = text_.substr(node.begin, node.end - node.begin);
    return true;
  }

  bool open(Kind kind) {
    Node& node = add(kind);
    if (open_.size() == kMaxJsonDepth) fail(node.begin, "", fmt::format("nested more than {} deep", kMaxJsonDepth));
    open_.push_back({&node, {}});
    return true;
  }

  bool close() {
    open_.back().node->end = token_end_ = consumed();
    open_.pop_back();
    return true;
  }

  std::shared_ptr<const JsonDocument> document_;
  std::string_view text_;
  std::istringstream input_;
  std::string top_key_, name_;
  size_t token_end_ = 0, name_begin_ = 0, values_ = 0;
  std::vector<Container> open_;
  std::shared_ptr<Node> top_;
};

}  // namespace

std::string json_string(const std::string& content) {
  return nlohmann::json(content).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string JsonDocument::place(size_t offset, std::string_view key) const {
  if (file.empty()) return fmt::format("--set {}", key);
  std::string_view before = std::string_view(text).substr(0, offset);
  if (before.starts_with(kByteOrderMark)) before.remove_prefix(kByteOrderMark.size());
  const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
  const auto column = std::ranges::count_if(before.substr(before.rfind('\n') + 1), starts_character) + 1;
  const auto line = std::ranges::count(before, '\n') + 1;
  return printable(fmt::format("{}:{}:{}{}{}", file.string(), line, column, key.empty() ? "" : ": ", key));
}

JsonValue JsonValue::read_file(const std::filesystem::path& path) {
  InputLog::note(path);
  std::ifstream input(path, std::ios::binary);
  std::string text;
  char piece[16384];
  while (text.size() <= kMaxJsonBytes && input.read(piece, sizeof piece).gcount() > 0) {
    text.append(piece, input.gcount());
  }
  if (!input.is_open() || input.bad()) {
    throw InputError(fmt::format("{}: cannot read: {}", path.string(), std::strerror(errno)));
  }
  return parse(std::move(text), path);
}

JsonValue JsonValue::parse(std::string text, const std::filesystem::path& file) {
  return Builder(std::make_shared<JsonDocument>(JsonDocument{std::move(text), file}), "").build();
}

JsonValue JsonValue::from_argument(const std::string& key, const std::string& text) {
  const auto document = std::make_shared<JsonDocument>(JsonDocument{text, {}});
  try {
    return Builder(document, key).build();
  } catch (const InputError&) {
    if (text.starts_with('[') || text.starts_with('{')) throw;
    return JsonValue(std::make_shared<Node>(Node{document, key, 0, 0, text.size(), Kind::string, text, {}, {}}));
  }
}

}  // namespace aivsim::config
