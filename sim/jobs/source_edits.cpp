#include "sim/jobs/source_edits.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>
#include <sstream>

#include "sim/config/input_error.h"
#include "sim/runtime/process.h"
#include "sim/runtime/source_lexer.h"

namespace aivsim::jobs {
namespace {

namespace fs = std::filesystem;
using runtime::Token;
using Tokens = std::span<const Token>;

std::string read_source(const fs::path& file) {
  const std::string text = runtime::read_text(file);
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

// From the first token to the first `last`, or to the end.
Tokens through(Tokens tokens, std::string_view last) {
  const size_t index = std::ranges::find(tokens, last, &Token::text) - tokens.begin();
  return tokens.first(std::min(index + 1, tokens.size()));
}

std::string text_of(Tokens tokens) { return {tokens.front().text.begin(), tokens.back().text.end()}; }

std::string line_marker(const fs::path& file, uint32_t line) {
  return fmt::format("\n#line {} {:?}\n", line, file.string());
}

void add_words(Tokens tokens, std::set<std::string_view>& words) {
  for (const Token& token : tokens) {
    if (token.is_word) words.insert(token.text);
  }
}

// Those that define one of `words`, directly or through one another.
std::string constants_for(Tokens tokens, std::set<std::string_view>& words) {
  std::string constants;
  for (size_t index = tokens.size(); index-- > 0;) {
    if (tokens[index].text != "constexpr" && tokens[index].text != "const") continue;
    const Tokens statement = through(tokens.subspan(index), ";"), head = through(statement, "=");
    const bool is_constant =
        head.size() > 2 && head.size() < statement.size() && through(head, "(").size() == head.size();
    if (!is_constant || words.erase(head[head.size() - 2].text) == 0) continue;
    add_words(statement.subspan(head.size()), words);
    constants.insert(0, text_of(statement) + '\n');
  }
  return constants;
}

std::string macros_for(const std::string& text, const std::set<std::string_view>& words) {
  std::string macros;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::string directive, name;
    std::istringstream(line) >> directive >> name;
    if (directive == "#define" && words.contains(name)) macros += line + '\n';
  }
  return macros;
}

bool is_library_function(const std::string& name) {
  // Those that the C library does not export, because they are templates or macros.
  const std::set<std::string_view> kInline{"min",     "max",       "isfinite", "isnormal",
                                           "signbit", "isgreater", "isless",   "lerp"};
  return kInline.contains(name) || dlsym(RTLD_DEFAULT, name.c_str()) != nullptr;
}

// Without its template arguments.
std::string function_name(const std::string& entry) { return entry.substr(0, entry.find_first_of("< ")); }

// The places where `text` declares or launches the kernel `name`.
std::vector<Token> mentions_of(std::string_view name, const std::string& text) {
  std::vector<Token> mentions;
  bool in_declaration = false;
  for (const Token& token : runtime::lex(text).tokens) {
    if (token.text == "__global__") in_declaration = true;
    if (token.text == ";" || token.text == "{") in_declaration = false;
    if (token.text != name) continue;
    const size_t at = token.text.data() - text.data();
    if (in_declaration || text.find("<<<", at) < text.find_first_of("(;", at)) mentions.push_back(token);
  }
  return mentions;
}

// The text is about to be compiled away from its folder.
void anchor_includes(std::string& text, const fs::path& folder) {
  for (size_t at = text.find("include"); at != std::string::npos; at = text.find("include", at + 1)) {
    const size_t quote = text.find_first_not_of(" \t", at + std::string_view("include").size());
    if (quote == std::string::npos || text[quote] != '"') continue;
    const std::string name = text.substr(quote + 1, text.find('"', quote + 1) - quote - 1);
    std::error_code ignored;
    if (!fs::is_regular_file(folder / name, ignored)) continue;
    text.replace(quote + 1, name.size(), (folder / name).string());
  }
}

}  // namespace

std::string tiling_structs_of(const fs::path& header) {
  const std::string text = read_source(header);
  const std::vector<Token> tokens = runtime::lex(text).tokens;
  std::string structs, globals;
  std::set<std::string_view> words;
  for (size_t index = 0; index + 2 < tokens.size(); ++index) {
    const Tokens rest = Tokens(tokens).subspan(index);
    if (rest[0].text == "BEGIN_TILING_DATA_DEF") {
      const Tokens definition = through(rest, "END_TILING_DATA_DEF");
      add_words(definition, words);
      structs += line_marker(header, rest[0].line) + text_of(definition) + ";\n";
      globals += fmt::format("using aivsim_host_header::{};\n", rest[2].text);
    } else if (rest[0].text == "REGISTER_TILING_DATA_CLASS") {
      globals += text_of(through(rest, ")")) + ";\n";
    }
  }
  if (structs.empty()) {
    throw config::InputError(fmt::format(
        "{}: has no BEGIN_TILING_DATA_DEF; list a header of plain structs under 'kernel.headers'", header.string()));
  }
  const std::string constants = constants_for(tokens, words);
  return fmt::format("#include \"register/tilingdata_base.h\"\n{}namespace aivsim_host_header {{\n{}{}}}\n{}",
                     macros_for(text, words), constants, structs, globals);
}

uint32_t line_of_entry(const fs::path& file, const std::string& entry) {
  const std::string text = read_source(file), name = function_name(entry);
  const std::vector<Token> mentions = mentions_of(name.substr(name.rfind(':') + 1), text);
  return mentions.empty() ? 1 : mentions.front().line;
}

std::optional<RenamedKernel> rename_library_function(const fs::path& file, const std::string& entry) {
  constexpr std::string_view kSuffix = "_aivsim_kernel";
  const std::string name = function_name(entry);
  if (!is_library_function(name)) return std::nullopt;

  const std::string text = read_source(file);
  std::string renamed;
  size_t copied = 0;
  for (const Token& token : mentions_of(name, text)) {
    const size_t end = token.text.data() + name.size() - text.data();
    renamed.append(text, copied, end - copied).append(kSuffix);
    copied = end;
  }
  if (copied == 0) return std::nullopt;
  renamed.append(text, copied);
  anchor_includes(renamed, file.parent_path());
  return RenamedKernel{line_marker(file, 1) + renamed, std::string(entry).insert(name.size(), kSuffix)};
}

}  // namespace aivsim::jobs
