#include "sim/report/source_text.h"

#include <filesystem>
#include <fstream>

namespace aivsim::report {

std::optional<std::string> SourceText::line(const std::string& file, uint32_t number) {
  constexpr size_t kColumns = 200;
  const auto [place, is_new] = files_.try_emplace(file);
  std::vector<std::string>& lines = place->second;
  std::error_code ignored;
  if (is_new && std::filesystem::is_regular_file(file, ignored)) {
    std::ifstream stream(file);
    for (std::string text; std::getline(stream, text);) {
      if (text.ends_with('\r')) text.pop_back();
      lines.push_back(text.substr(0, kColumns));
    }
  }
  return number >= 1 && number <= lines.size() ? std::optional(lines[number - 1]) : std::nullopt;
}

}  // namespace aivsim::report
