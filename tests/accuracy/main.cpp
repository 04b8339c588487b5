// aivsim_measure: runs the kernels of the published timings and prints their figures as CSV, for scripts/accuracy.
#include <boost/program_options.hpp>
#include <iostream>

#include "tests/accuracy/measure.h"

namespace {

namespace options = boost::program_options;
using namespace aivsim;

void run(int argc, char** argv) {
  std::vector<std::string> ids, assignments;
  bool shortened = false;
  options::options_description described("aivsim_measure [OPTIONS] ROW...\nWithout rows, lists them with their chips");
  described.add_options()("help", "show this")("row", options::value(&ids), "a row to run")(
      "set", options::value(&assignments), "KEY=VALUE: change a number of the chip")(
      "short", options::bool_switch(&shortened), "run a part of each long kernel and scale its figures up");
  options::variables_map given;
  store(options::command_line_parser(argc, argv)
            .options(described)
            .positional(options::positional_options_description().add("row", -1))
            .run(),
        given);
  notify(given);
  if (given.count("help") != 0) {
    std::cout << described;
    return;
  }
  if (ids.empty()) {
    std::cout << "id,chip\n";
    for (const accuracy::Case& each : accuracy::all_cases()) std::cout << each.id << ',' << each.chip << '\n';
    return;
  }

  std::vector<config::ChipSetting> settings;
  for (const std::string& assignment : assignments) {
    const size_t equals = assignment.find('=');
    if (equals == std::string::npos) throw std::invalid_argument("--set takes KEY=VALUE, not '" + assignment + "'");
    settings.push_back({assignment.substr(0, equals), assignment.substr(equals + 1)});
  }
  std::cout.precision(10);
  std::cout << "id,task_us,scalar_us,vec_us,mte2_us,mte3_us,cycles\n";
  for (const std::string& id : ids) {
    const accuracy::Figures figures = measure(accuracy::find_case(id), settings, shortened);
    std::cout << id << ',' << figures.task_us;
    for (const double busy : figures.busy_us) std::cout << ',' << busy;
    std::cout << ',' << figures.vector_cycles << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    run(argc, argv);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "aivsim_measure: " << error.what() << '\n';
    return 2;
  }
}
