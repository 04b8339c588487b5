#include "sim/cli/command.h"
#include "sim/cli/options.h"
#include "sim/cli/output_diversion.h"
#include "sim/jobs/job.h"
#include "sim/report/summary.h"

namespace aivsim::cli {
namespace {

namespace po = boost::program_options;
using Texts = std::vector<std::string>;

constexpr const char* kUsage = R"(Usage: aivsim run JOB.json [OPTIONS]

Runs one kernel as the job describes, checks its values, and writes report.json, report.html,
trace.pftrace and its outputs. A job for a built-in kernel:

  {"chip": "950PR", "kernel": "neg", "dtype": "float16", "shape": [1024, 1024]}

--set takes a key of the job (shape=[64,64], args.x.dtype=half) or of the chip (ub.bytes=262144).
JOB.json may also be a case file of 'msprof op --config', given --source and --chip.)";

// Quoted, so that text which happens to be JSON is still taken as it was typed.
config::ChipSetting text_setting(const std::string& key, const std::string& text) {
  return {key, config::json_string(text)};
}

// Short forms of --set for the keys of `kernel`.
void add_source_options(CommandLine& line, std::vector<config::ChipSetting>& settings) {
  const auto sets = [&](const char* key, const char* name) {
    const auto store = [&settings, key](const std::string& value) { settings.push_back(text_setting(key, value)); };
    return po::value<std::string>()->value_name(name)->notifier(store);
  };
  line.add()("source", sets("kernel.source", "FILE"), "the kernel's source file");
  line.add()("entry", sets("kernel.entry", "NAME"), "its entry, with any template arguments");
  const auto define = [&](const Texts& macros) {
    for (const std::string& macro : macros) {
      const size_t equals = macro.find('=');
      settings.push_back(text_setting("kernel.defines." + macro.substr(0, equals),
                                      equals == macro.npos ? "1" : macro.substr(equals + 1)));
    }
  };
  line.add()("define,D", po::value<Texts>()->value_name("NAME[=VALUE]")->notifier(define), "a macro for the source");
}

report::Report run_job(const std::string& file, const CommonOptions& common) {
  const OutputDiversion diversion(common.json);
  try {
    const jobs::Job job = jobs::read_job(config::JsonValue::read_file(file), {common.chip, common.settings});
    runtime::SessionOptions options = common.session(job.options);
    options.progress = true;
    return job.run(options);
  } catch (const std::exception&) {
    runtime::retire_results_quietly(common.session().out);
    throw;
  }
}

int run(const Texts& arguments) {
  CommonOptions common;
  CommandLine line(kUsage);
  line.add_simulation_options(common).add_output_options(common).add_json_option(common);
  add_source_options(line, common.settings);
  const auto files = line.parse(arguments);
  if (!files) return kPassed;
  if (files->size() != 1) throw config::InputError("run takes one job file; see 'aivsim run --help'");

  const report::Report report = run_job(files->front(), common);
  report::print(report, common.session().out, common.json);
  return report.passed() ? kPassed : kFailed;
}

const Command kRun("run", "run one kernel as a job file describes", run);

}  // namespace
}  // namespace aivsim::cli
