#include "sim/cli/options.h"

#include <fmt/format.h>

#include <boost/program_options/parsers.hpp>
#include <boost/program_options/variables_map.hpp>
#include <cmath>
#include <iostream>
#include <sstream>

#include "sim/config/input_error.h"

namespace aivsim::cli {
namespace {

namespace po = boost::program_options;
using config::InputError;
using Texts = std::vector<std::string>;

constexpr unsigned kHelpColumns = 100;

template <typename T, typename Store>
po::typed_value<T>* value(const char* name, Store store) {
  return po::value<T>()->value_name(name)->notifier(store);
}

template <typename Store>
po::typed_value<bool>* when_given(Store store) {
  return po::bool_switch()->notifier([store](bool given) {
    if (given) store();
  });
}

config::ChipSetting parse_setting(const std::string& text) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos || equals == 0) {
    throw InputError(fmt::format("--set takes KEY=VALUE, not '{}'", text));
  }
  return {text.substr(0, equals), text.substr(equals + 1)};
}

bool parse_auto_sync(const std::string& text) {
  if (text != "on" && text != "off") throw InputError(fmt::format("--auto-sync takes on or off, not '{}'", text));
  return text == "on";
}

report::TraceFormat parse_trace_format(const std::string& text) {
  if (text != "perfetto" && text != "json") {
    throw InputError(fmt::format("--trace-format takes perfetto or json, not '{}'", text));
  }
  return text == "json" ? report::TraceFormat::chrome : report::TraceFormat::perfetto;
}

std::vector<report::Interval> parse_cores(const std::string& text) {
  std::vector<report::Interval> cores;
  std::istringstream list(text + ',');
  for (std::string item; std::getline(list, item, ',');)
    cores.push_back(report::Interval::parse(item, "--trace-cores"));
  return cores;
}

double check_limit(const char* option, double limit) {
  constexpr double kLargest = 1e9;
  if (std::isnan(limit) || limit < 0 || limit > kLargest) {
    throw InputError(fmt::format("{} takes a number from 0, which is no limit, to 1e9, not {}", option, limit));
  }
  return limit;
}

}  // namespace

runtime::SessionOptions CommonOptions::session(runtime::SessionOptions base) const {
  if (out) base.out = *out;
  base.trace = trace;
  base.page = page;
  base.device.auto_sync = auto_sync.value_or(base.device.auto_sync);
  base.device.time_limit_s = time_limit_s.value_or(base.device.time_limit_s);
  base.policy.warnings_fail |= policy.warnings_fail;
  base.policy.suppressions.insert(base.policy.suppressions.end(), policy.suppressions.begin(),
                                  policy.suppressions.end());
  return base;
}

CommandLine::CommandLine(std::string usage) : usage_(std::move(usage)), options_("Options", kHelpColumns) {
  add()("help,h", "print this help");
}

CommandLine& CommandLine::add_simulation_options(CommonOptions& common) {
  add()("chip", value<std::string>("NAME|FILE", [&](const std::string& chip) { common.chip = chip; }),
        "a chip that 'aivsim list' names, or a chip file");
  const auto set = [&](const Texts& texts) {
    for (const std::string& text : texts) common.settings.push_back(parse_setting(text));
  };
  add()("set", value<Texts>("KEY=VALUE", set), "change one value for this run; may be repeated");
  add()("auto-sync",
        value<std::string>("on|off", [&](const std::string& text) { common.auto_sync = parse_auto_sync(text); }),
        "the compiler's automatic synchronisation of Ascend C calls (default on)");
  add()("time-limit",
        value<double>("SECONDS", [&](double limit) { common.time_limit_s = check_limit("--time-limit", limit); }),
        "stop a launch after this much processor time (default 60; 0 is no limit)");
  const auto suppress = [&](const Texts& texts) {
    for (const std::string& text : texts) common.policy.suppressions.push_back(report::Suppression::parse(text));
  };
  add()("suppress", value<Texts>("KIND[:FILE[:LINE]]", suppress), "ignore such findings; may be repeated");
  add()("werror", po::bool_switch(&common.policy.warnings_fail), "make warnings fail the run");
  return *this;
}

CommandLine& CommandLine::add_folder_option(CommonOptions& common, const char* help) {
  const auto out = [&](const std::string& folder) {
    if (folder.empty()) throw InputError("--out takes a folder's name, which cannot be empty");
    common.out = folder;
  };
  add()("out", value<std::string>("DIR", out), help);
  return *this;
}

CommandLine& CommandLine::add_output_options(CommonOptions& common, const char* folder_help) {
  add_folder_option(common, folder_help);
  add()("no-html", when_given([&] { common.page = false; }), "write no report.html");

  using runtime::TraceDetail;
  report::TraceOptions& trace = common.trace;
  add()("no-trace", when_given([&] { trace.detail = TraceDetail::none; }), "write no trace");
  const auto all = [&] {
    if (trace.detail != TraceDetail::none) trace.detail = TraceDetail::all;
  };
  add()("trace-all", when_given(all), "also trace every flag, barrier and mask write");
  add()("trace-registers", po::bool_switch(&trace.registers), "also trace inside the 950's vector functions");
  add()("trace-format",
        value<std::string>("perfetto|json", [&](const std::string& text) { trace.format = parse_trace_format(text); }),
        "trace.pftrace (the default), or Chrome's JSON in trace.json");
  add()("trace-cores", value<std::string>("LIST", [&](const std::string& text) { trace.cores = parse_cores(text); }),
        "trace only these cores: 0 or 0-3,8");
  const auto window = [&](const std::string& text) { trace.window = report::Interval::parse(text, "--trace-window"); };
  add()("trace-window", value<std::string>("FIRST-LAST", window), "trace only these cycles: 5000-9000 or 5000-");
  const auto limit = [&](double mib) {
    trace.limit_bytes = static_cast<uint64_t>(std::ceil(std::ldexp(check_limit("--trace-limit", mib), 20)));
  };
  add()("trace-limit", value<double>("MIB", limit), "stop tracing at this size (default 256; 0 is no limit)");
  return *this;
}

CommandLine& CommandLine::add_json_option(CommonOptions& common) {
  add()("json", po::bool_switch(&common.json), "print JSON, and nothing else, on standard output");
  return *this;
}

Texts CommandLine::take_others(Texts& arguments) const {
  Texts own, others;
  bool is_value = false;
  for (const std::string& argument : arguments) {
    const size_t equals = argument.find('=');
    const std::string name = argument == "-h" ? "--help" : argument.substr(0, equals);
    const po::option_description* const option =
        name.size() > 2 && name.starts_with("--") ? options_.find_nothrow(name.substr(2), false) : nullptr;
    (is_value || option != nullptr ? own : others).push_back(argument);
    is_value = !is_value && option != nullptr && equals == argument.npos && option->semantic()->min_tokens() > 0;
  }
  arguments = std::move(own);
  return others;
}

std::optional<Texts> CommandLine::parse(const Texts& arguments) const {
  // An abbreviation that works today would break a script when another option is added.
  constexpr int kStyle = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
  const po::parsed_options parsed = po::command_line_parser(arguments).options(options_).style(kStyle).run();
  po::variables_map values;
  po::store(parsed, values);
  if (values.count("help") != 0) {
    std::cout << usage_ << "\n\n" << options_;
    return std::nullopt;
  }
  po::notify(values);
  return po::collect_unrecognized(parsed.options, po::include_positional);
}

}  // namespace aivsim::cli
