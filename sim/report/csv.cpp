#include "sim/report/csv.h"

#include <cmath>
#include <iomanip>
#include <sstream>

#include "sim/config/parse_number.h"

namespace aivsim::report {
namespace {

bool is_number(const std::string& cell) { return std::isfinite(config::parse_number<double>(cell).value_or(NAN)); }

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
