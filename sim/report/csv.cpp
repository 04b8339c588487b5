#include "sim/report/csv.h"

#include <charconv>
#include <cmath>
#include <iomanip>
#include <sstream>

namespace aivsim::report {
namespace {

bool is_number(const std::string& cell) {
  double value = 0;
  const char* const end = cell.data() + cell.size();
  return std::from_chars(cell.data(), end, value).ptr == end && std::isfinite(value);
}

// Some spreadsheets skip leading white space.
bool is_formula(const std::string& cell) {
  const size_t first = cell.find_first_not_of(" \t\r\n");
  return first != cell.npos && cell.find_first_of("=+-@") == first && !is_number(cell);
}

}  // namespace

std::string csv_row(const std::vector<std::string>& cells) {
  std::ostringstream row;
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) row << ',';
    const std::string text = is_formula(cell) ? "'" + cell : cell;
    if (text.find_first_of(",\"\r\n") == text.npos) {
      row << text;
    } else {
      row << std::quoted(text, '"', '"');
    }
  }
  return row.str() + '\n';
}

}  // namespace aivsim::report
