#include "sim/cli/command.h"
#include "sim/cli/options.h"
#include "sim/config/input_error.h"
#include "sim/explore/difference.h"
#include "sim/report/summary.h"

namespace aivsim::cli {
namespace {

namespace po = boost::program_options;

constexpr const char* kUsage = R"(Usage: aivsim diff A B [OPTIONS]

Shows what moved between two results, each an output folder or a report.json: cycles by launch,
pipe, cause and source line, and the findings that came or went.)";

int diff(const std::vector<std::string>& arguments) {
  CommonOptions common;
  bool all = false, exit_code = false;
  CommandLine line(kUsage);
  line.add()("all", po::bool_switch(&all), "show every launch and line that moved, not only the first");
  line.add()("exit-code", po::bool_switch(&exit_code), "exit with status 1 if anything moved");
  line.add_json_option(common);
  const auto paths = line.parse(arguments);
  if (!paths) return kPassed;
  if (paths->size() != 2)
    throw config::InputError("diff takes two output folders or reports; see 'aivsim diff --help'");

  const explore::SavedReport a = explore::read_report(paths->front()), b = explore::read_report(paths->back());
  const explore::Difference difference(a, b);
  report::print("", common.json ? difference_json(difference) : difference_text(difference, all));
  return exit_code && !difference.empty() ? kFailed : kPassed;
}

const Command kDiff("diff", "show what moved between two results", diff);

}  // namespace
}  // namespace aivsim::cli
