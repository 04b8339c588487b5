#include "sim/runtime/source_lexer.h"

#include <algorithm>
#include <charconv>
#include <set>

namespace aivsim::runtime {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool is_word_byte(char c) {
  return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '$' || (c & 0x80) != 0;
}

// A line marker's file name, from just inside its opening quote.
std::string unescape(std::string_view text) {
  std::string name;
  for (size_t i = 0; i < text.size() && text[i] != '"'; ++i) {
    if (text[i] != '\\' || i + 1 == text.size()) {
      name += text[i];
    } else if (is_digit(text[++i])) {
      const std::string_view digits = text.substr(i, 3);
      unsigned byte = 0;
      std::from_chars(digits.begin(), digits.end(), byte, 8);
      name += static_cast<char>(byte);
      i += digits.size() - 1;
    } else {
      name += text[i] == 'n' ? '\n' : text[i] == 't' ? '\t' : text[i];
    }
  }
  return name;
}

class Lexer {
 public:
  explicit Lexer(std::string_view source) : source_(source) {}

  LexedSource run() {
    LexedSource result;
    while (at_ < source_.size()) {
      const char c = source_[at_];
      if (is_blank(c)) {
        advance(at_ + 1);
      } else if (c == '#' && (at_ == 0 || source_[at_ - 1] == '\n')) {
        read_directive();
      } else if (c == '/' && (peek(at_ + 1) == '/' || peek(at_ + 1) == '*')) {
        advance(after(peek(at_ + 1) == '/' ? "\n" : "*/", at_ + 2));
      } else {
        const std::string_view text = source_.substr(at_, token_end() - at_);
        result.tokens.push_back({text, line_, is_word_byte(c) && !is_digit(c) && text.find('"') == text.npos});
        advance(at_ + text.size());
      }
    }
    result.files.assign(files_.begin(), files_.end());
    return result;
  }

 private:
  char peek(size_t position) const { return position < source_.size() ? source_[position] : '\0'; }

  size_t after(std::string_view terminator, size_t from) const {
    const size_t found = source_.find(terminator, from);
    return found == source_.npos ? source_.size() : found + terminator.size();
  }

  void advance(size_t to) {
    for (; at_ < to; ++at_) line_ += source_[at_] == '\n';
  }

  // A line marker is `# 12 "file" flags`; other directives are pragmas.
  void read_directive() {
    const std::string_view text = source_.substr(at_, after("\n", at_) - at_);
    advance(at_ + text.size());
    if (!text.starts_with("# ") || std::from_chars(text.begin() + 2, text.end(), line_).ec != std::errc()) return;
    const size_t quote = text.find('"');
    if (quote != text.npos) files_.insert(unescape(text.substr(quote + 1)));
  }

  size_t token_end() const {
    const char c = source_[at_], next = peek(at_ + 1);
    if (c == '"' || c == '\'') return quoted_end();
    if (is_digit(c)) return number_end();
    if (is_word_byte(c)) return word_end();
    const bool is_pair = (c == ':' && next == ':') || (c == '-' && next == '>') || (c == '<' && next == '<') ||
                         ((c == '<' || c == '>') && next == '=');
    return at_ + (is_pair ? 2 : 1);
  }

  size_t quoted_end() const {
    size_t end = at_ + 1;
    while (end < source_.size() && source_[end] != source_[at_] && source_[end] != '\n') {
      end += source_[end] == '\\' ? 2 : 1;
    }
    return std::min(end + 1, source_.size());
  }

  // With its digit separators, which do not open a character.
  size_t number_end() const {
    size_t end = at_;
    while (is_word_byte(peek(end)) || peek(end) == '.' || (peek(end) == '\'' && is_word_byte(peek(end + 1)))) ++end;
    return end;
  }

  // Or that of the raw string which the word begins.
  size_t word_end() const {
    size_t end = at_;
    while (is_word_byte(peek(end))) ++end;
    const std::string_view word = source_.substr(at_, end - at_);
    if (peek(end) != '"' || (word != "R" && word != "LR" && word != "uR" && word != "UR" && word != "u8R")) return end;
    constexpr size_t kLongestDelimiter = 16;
    const size_t length = source_.substr(end + 1, kLongestDelimiter + 1).find('(');
    if (length == source_.npos) return end;
    return after(std::string(")").append(source_.substr(end + 1, length)) + '"', end + length + 2);
  }

  std::string_view source_;
  size_t at_ = 0;
  uint32_t line_ = 1;
  std::set<std::string> files_;
};

}  // namespace

LexedSource lex(std::string_view source) { return Lexer(source).run(); }

}  // namespace aivsim::runtime
