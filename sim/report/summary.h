// A report as text for people.
#pragma once

#include <filesystem>
#include <string>

#include "sim/report/report.h"

namespace aivsim::report {

// The findings as compiler diagnostics, with the source text of each side and the repair. Empty if there are none.
std::string findings_text(const Report& report);

// The verdict, cycles, utilisation and bound in a few lines. `folder` is where the report's files are.
std::string summary_text(const Report& report, const std::filesystem::path& folder);

// Throws if anything printed so far could not be written.
void flush_standard_output();

// How every command ends: the findings on standard error, and the summary or the JSON on standard output.
// Throws if standard output cannot be written.
void print(const Report& report, const std::filesystem::path& folder, bool json);
// The same, of text that is already made.
void print(const std::string& findings, const std::string& result);

}  // namespace aivsim::report
