// The options that several commands share.
#pragma once

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <optional>
#include <string>
#include <vector>

#include "sim/config/chip_file.h"
#include "sim/runtime/session.h"

namespace aivsim::cli {

struct CommonOptions {
  std::optional<std::string> chip;
  std::vector<config::ChipSetting> settings;  // each --set KEY=VALUE, for the command to route to the job or the chip
  std::optional<std::string> out;
  bool json = false;
  report::TraceOptions trace;
  bool page = true;
  std::optional<bool> auto_sync;
  std::optional<double> time_limit_s;
  report::FindingPolicy policy;

  // `base`, which holds a job's own choices, with what the command line gave on top.
  runtime::SessionOptions session(runtime::SessionOptions base = runtime::default_session_options()) const;
};

// Each add_ call offers a group of options, which parse() stores in `common`.
class CommandLine {
 public:
  // `usage` heads the help: "Usage: aivsim run JOB.json [OPTIONS]\n\nRuns...".
  explicit CommandLine(std::string usage);

  // --chip --set --auto-sync --time-limit --suppress --werror
  CommandLine& add_simulation_options(CommonOptions& common);
  // --out
  CommandLine& add_folder_option(CommonOptions& common, const char* help = kFolderHelp);
  // --out --no-html --no-trace --trace-...
  CommandLine& add_output_options(CommonOptions& common, const char* folder_help = kFolderHelp);
  CommandLine& add_json_option(CommonOptions& common);
  // For the command's own: add()("update", boost::program_options::bool_switch(&update), "...").
  boost::program_options::options_description_easy_init add() { return options_.add_options(); }

  // The arguments that are not options; nothing if --help was given and has been answered. Throws on a bad option.
  std::optional<std::vector<std::string>> parse(const std::vector<std::string>& arguments) const;

  // Removes from `arguments`, and returns, those that are neither one of these options nor its value.
  std::vector<std::string> take_others(std::vector<std::string>& arguments) const;

 private:
  static constexpr const char* kFolderHelp = "the folder for the results (default aivsim-out)";

  std::string usage_;
  boost::program_options::options_description options_;
};

}  // namespace aivsim::cli
