#pragma once

#include <string>
#include <vector>

namespace aivsim::report {

// One line of a CSV file, with its newline, quoted as RFC 4180 says. A cell that a spreadsheet would take for a formula
// gets a leading apostrophe, which makes it text; a negative number stays a number.
std::string csv_row(const std::vector<std::string>& cells);

}  // namespace aivsim::report
