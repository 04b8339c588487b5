#pragma once

#include <fmt/format.h>

#include "sim/cli/options.h"
#include "sim/config/input_error.h"
#include "sim/explore/workers.h"

namespace aivsim::cli {

// -j
struct WorkerOption {
  void add_to(CommandLine& line) {
    const auto store = [this](int number) {
      if (number < 1 || number > explore::kMaxWorkers) {
        throw config::InputError(fmt::format("-j takes a number from 1 to {}, not {}", explore::kMaxWorkers, number));
      }
      given = number;
    };
    line.add()("jobs,j", boost::program_options::value<int>()->value_name("N")->notifier(store),
               "how many to run at once (default: one for each processor)");
  }

  int count() const { return given.value_or(explore::available_processors()); }

  std::optional<int> given;
};

}  // namespace aivsim::cli
