#include "sim/runtime/launch_rewriter.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace aivsim::runtime {
namespace {

using Index = std::ptrdiff_t;

// No kernel's name or grid is longer. The limit keeps the time linear on any input.
constexpr Index kMostTokens = 4096;
constexpr size_t kMostColumns = 4096;

// Out of range is an empty token.
class Tokens {
 public:
  explicit Tokens(const std::vector<Token>& tokens) : tokens_(tokens) {}

  std::string_view operator[](Index i) const { return i >= 0 && i < std::ssize(tokens_) ? tokens_[i].text : ""; }

  // The first token of the callee that ends at `last`: a::b<c>::d, table[i], (*pointer), this->kernel.
  std::optional<Index> callee_start(Index last) const {
    for (Index i = last; last - i < kMostTokens; --i) {
      const std::string_view end = (*this)[i];
      if (end == ">" || end == ")" || end == "]") {
        const std::optional<Index> opening = opening_of(i);
        if (!opening) return std::nullopt;
        i = *opening;
        if (end == ")" && !is_name(i - 1)) return i;
        continue;
      }
      if (!is_name(i)) return std::nullopt;
      const Index joint = (*this)[i - 1] == "template" ? i - 2 : i - 1;
      if ((*this)[joint] == "::" && !ends_scope(joint - 1)) return joint;
      if ((*this)[joint] != "::" && (*this)[joint] != "." && (*this)[joint] != "->") return i;
      i = joint;
    }
    return std::nullopt;
  }

  // The first of the three '>' that close the grid which begins at `first`.
  std::optional<Index> grid_end(Index first) const {
    int depth = 0;
    for (Index i = first; i - first < kMostTokens && depth >= 0; ++i) {
      const std::string_view text = (*this)[i];
      if (depth == 0 && text == ";") break;
      if (depth == 0 && text == ">" && (*this)[i + 1] == ">" && (*this)[i + 2] == ">" && (*this)[i + 3] == "(")
        return i;
      depth += nesting(text);
    }
    return std::nullopt;
  }

 private:
  static int nesting(std::string_view text) {
    return (text == "(" || text == "[" || text == "{") - (text == ")" || text == "]" || text == "}");
  }

  // Not a keyword that an expression may follow.
  bool is_name(Index i) const {
    const std::string_view text = (*this)[i];
    return i >= 0 && tokens_[i].is_word && text != "return" && text != "else" && text != "do" && text != "operator";
  }

  bool ends_scope(Index i) const {
    if ((*this)[i] != ")") return is_name(i) || (*this)[i] == ">";
    const std::optional<Index> opening = opening_of(i);
    return opening && (*this)[*opening - 1] == "decltype";
  }

  // Angle brackets count only outside other brackets, where they may be comparisons.
  std::optional<Index> opening_of(Index closing) const {
    int depth = 0, angles = 0;
    for (Index i = closing; i >= 0 && closing - i < kMostTokens; --i) {
      const std::string_view text = (*this)[i];
      depth -= nesting(text);
      if (depth < 0 || (depth == 0 && text == ";")) break;
      if (depth == 0) angles += (text == ">") - (text == "<");
      if (depth == 0 && angles == 0) return i;
    }
    return std::nullopt;
  }

  const std::vector<Token>& tokens_;
};

struct Edit {
  size_t begin = 0, end = 0;
  std::string text;
};

class Rewriter {
 public:
  Rewriter(std::string_view source, const std::vector<Token>& tokens) : source_(source), tokens_(tokens) {}

  void add_launch(Index callee, Index opening, Index closing) {
    std::string copy;
    for (Index i = callee; i < opening; ++i) {
      if (i > callee && begin(i) != end(i - 1)) copy += ' ';
      copy += tokens_[i].text;
    }
    std::string quotable = copy;
    std::erase_if(quotable, [](char c) { return c == '"' || c == '\\' || c == '\n'; });

    const std::string head = fmt::format(
        R"( ::aivsim::acl::prepare_launch("{}", ::aivsim::isa::Site::here(), [&](auto&... aivsim_values) -> decltype()",
        quotable);
    edits_.push_back({begin(callee), begin(callee), head + back_to(callee)});
    replace(opening, fmt::format("(aivsim_values...)) {{ return {0}(aivsim_values...); }}, [&](auto aivsim_use) -> "
                                 "decltype(aivsim_use({0})) {{ return aivsim_use({0}); }}, ::aivsim::acl::Grid(",
                                 back_to(callee) + copy));
    replace(opening + 1, back_to(opening + 1) + " ");
    replace(closing, ")");
    replace(closing + 1, ")");
    replace(closing + 2, " ");
  }

  std::string text() {
    std::ranges::sort(edits_, {}, [](const Edit& edit) { return std::pair(edit.begin, edit.end); });
    std::string result;
    size_t done = 0;
    for (const Edit& edit : edits_) {
      if (edit.begin < done) continue;
      result.append(source_.substr(done, edit.begin - done)).append(edit.text);
      done = edit.end;
    }
    return result.append(source_.substr(done));
  }

 private:
  size_t begin(Index i) const { return tokens_[i].text.data() - source_.data(); }
  size_t end(Index i) const { return begin(i) + tokens_[i].text.size(); }
  void replace(Index i, std::string text) { edits_.push_back({begin(i), end(i), std::move(text)}); }

  // A line marker and an indent that lead to the token's own line and column.
  std::string back_to(Index i) const {
    const std::string_view before = source_.substr(0, begin(i)).substr(begin(i) - std::min(begin(i), kMostColumns));
    const size_t column = before.size() - (before.rfind('\n') + 1);
    return fmt::format("\n# {}\n{:{}}", tokens_[i].line, "", column);
  }

  std::string_view source_;
  const std::vector<Token>& tokens_;
  std::vector<Edit> edits_;
};

}  // namespace

std::string rewrite_launches(std::string_view source, const std::vector<Token>& tokens) {
  const Tokens view(tokens);
  Rewriter rewriter(source, tokens);
  for (Index i = 0; i < std::ssize(tokens); ++i) {
    if (view[i] != "<<" || view[i + 1] != "<") continue;
    const std::optional<Index> callee = view.callee_start(i - 1);
    const std::optional<Index> closing = callee ? view.grid_end(i + 2) : std::nullopt;
    if (closing) rewriter.add_launch(*callee, i, *closing);
  }
  return rewriter.text();
}

}  // namespace aivsim::runtime
