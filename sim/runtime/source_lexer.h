// Cuts preprocessed C++ into tokens, finely enough to find launches.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace aivsim::runtime {

struct Token {
  std::string_view text;  // a part of the source; each '>' is a token of its own
  uint32_t line = 0;      // as the line markers count
  bool is_word = false;   // an identifier or keyword
};

struct LexedSource {
  std::vector<Token> tokens;       // without comments and directives
  std::vector<std::string> files;  // that the line markers name, each once
};

// Accepts any bytes: what is not C++ is left for the compiler to refuse.
LexedSource lex(std::string_view source);

}  // namespace aivsim::runtime
