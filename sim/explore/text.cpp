#include "sim/explore/text.h"

#include <boost/locale/utf.hpp>
#include <iterator>

namespace aivsim::explore {
namespace {

constexpr char32_t kReplacement = 0xFFFD;

template <typename Visit>
void for_each_character(std::string_view text, Visit visit) {
  namespace utf = boost::locale::utf;
  for (auto next = text.begin(); next != text.end();) {
    const auto start = next;
    const utf::code_point character = utf::utf_traits<char>::decode(next, text.end());
    const bool valid = character != utf::illegal && character != utf::incomplete;
    if (!valid) next = start + 1;
    visit(valid ? character : kReplacement);
  }
}

void append(std::string& text, char32_t character) {
  boost::locale::utf::utf_traits<char>::encode(character, std::back_inserter(text));
}

}  // namespace

std::string valid_utf8(std::string_view text) {
  std::string valid;
  for_each_character(text, [&](char32_t character) { append(valid, character); });
  return valid;
}

std::string xml_text(std::string_view text) {
  std::string escaped;
  for_each_character(text, [&](char32_t character) {
    if (std::u32string_view(U"<>&\"'\t\n\r").find(character) != std::u32string_view::npos) {
      escaped += "&#" + std::to_string(character) + ';';
    } else {
      append(escaped, character < ' ' || character == 0xFFFE || character == 0xFFFF ? kReplacement : character);
    }
  });
  return escaped;
}

}  // namespace aivsim::explore
