#include "sim/explore/sweep.h"

#include <fmt/format.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "sim/cli/command.h"
#include "sim/cli/options.h"
#include "sim/cli/worker_option.h"
#include "sim/config/names.h"
#include "sim/config/printable.h"
#include "sim/explore/shards.h"
#include "sim/explore/slurm.h"
#include "sim/jobs/keys.h"
#include "sim/report/summary.h"

namespace aivsim::cli {
namespace {

namespace fs = std::filesystem;
namespace po = boost::program_options;
using config::InputError;
using config::JsonValue;
using Texts = std::vector<std::string>;

constexpr const char* kUsage = R"(Usage: aivsim sweep JOB.json [OPTIONS]
       aivsim sweep --merge [SHARDS...] [--out DIR]

Runs the job at every combination of its 'sweep' values, writes sweep.csv and sweep.svg, and names
the point with the fewest cycles among those that pass. Any key that --set takes can be swept:

  "sweep": {"blocks": [8, 16, 32], "kernel.defines.TILE": [1024, 4096], "ub.bytes": [196608, 262144]}

A sweep that was interrupted resumes when it is run again with the same --out.)";

// KEY=1,2,4 or KEY=[1,2,4] or KEY=float16,float32
config::JsonMember parse_axis(const std::string& text) {
  const size_t equals = text.find('=');
  if (equals == text.npos || equals == 0 || equals + 1 == text.size()) {
    throw InputError(fmt::format("--over takes KEY=VALUE,VALUE..., not {}", config::in_quotes(text)));
  }
  const std::string key = text.substr(0, equals), list = text.substr(equals + 1);
  if (list.starts_with('[')) return {key, JsonValue::from_argument(key, list)};
  Texts words;
  for (std::string& word : boost::split(words, list, boost::is_any_of(","))) {
    boost::trim(word);
    if (const JsonValue value = JsonValue::from_argument(key, word); value.is_string()) {
      word = config::json_string(value.string());
    }
  }
  return {key, JsonValue::from_argument(key, fmt::format("[{}]", fmt::join(words, ",")))};
}

class SweepCommand {
 public:
  explicit SweepCommand(Texts arguments) : arguments_(std::move(arguments)) {}

  int run() {
    const auto paths = command_line().parse(arguments_);
    if (!paths) return kPassed;
    out_ = common_.session().out;
    if (merge_ + shard_.has_value() + slurm_shards_.has_value() > 1) {
      throw InputError("give only one of --shard, --slurm and --merge");
    }
    if (!sbatch_options_.empty() && !slurm_shards_) throw InputError("--sbatch has no use without --slurm");
    if (merge_)
      return merge(paths->empty() ? std::vector<fs::path>{out_} : std::vector<fs::path>(paths->begin(), paths->end()));
    if (paths->size() != 1) throw InputError("sweep takes one job file; see 'aivsim sweep --help'");

    const explore::Plan plan = read_plan(paths->front());
    if (slurm_shards_) return submit(plan);
    const auto [table, reused] = run_sweep(plan, {out_, shard_, workers_.count(), fresh_});
    return finish(table, reused);
  }

 private:
  CommandLine command_line() {
    CommandLine line(kUsage);
    line.add()("over", po::value(&axes_)->value_name("KEY=A,B,..."),
               "sweep this key too, or over these values instead");
    workers_.add_to(line);
    line.add()("fresh", po::bool_switch(&fresh_), "reuse no point of an earlier sweep");
    const auto shard = [&](const std::string& text) { shard_ = explore::parse_share(text); };
    line.add()("shard", po::value<std::string>()->value_name("K/N")->notifier(shard),
               "run only the K-th of N parts, counted from 1");
    line.add()("merge", po::bool_switch(&merge_),
               "make the table from the shards given, or those in the output folder");
    add_slurm_options(line);
    line.add_simulation_options(common_).add_folder_option(common_);
    line.add()("no-trace", "has no effect: a sweep writes no trace");
    line.add_json_option(common_);
    return line;
  }

  void add_slurm_options(CommandLine& line) {
    const auto shards = [&](int64_t count) {
      if (count < 1 || count > static_cast<int64_t>(explore::kMaxShards)) {
        throw InputError(
            fmt::format("--slurm takes a number of shards from 1 to {}, not {}", explore::kMaxShards, count));
      }
      slurm_shards_ = count;
    };
    line.add()("slurm", po::value<int64_t>()->value_name("N")->notifier(shards),
               "run N shards as a Slurm job array, wait for them and merge them");
    line.add()("sbatch", po::value(&sbatch_options_)->value_name("OPTION"),
               "an option for sbatch, as in --sbatch=--time=30; may be repeated");
  }

  // Every option that can change a result, as it was typed.
  Texts simulation_arguments() const {
    CommonOptions unused;
    Texts arguments = arguments_;
    CommandLine("").add_simulation_options(unused).take_others(arguments);
    return arguments;
  }

  // The table would have a column for a key that never changed.
  void require_not_fixed(const Texts& swept) const {
    Texts fixed;
    for (const config::ChipSetting& setting : common_.settings) fixed.push_back(setting.key);
    if (common_.chip) fixed.emplace_back("chip");
    if (common_.auto_sync) fixed.emplace_back("auto_sync");
    if (common_.time_limit_s) fixed.emplace_back("time_limit_s");
    for (const std::string& key : swept) {
      if (std::ranges::none_of(fixed, [&](const std::string& set) { return jobs::same_key(set, key); })) continue;
      throw InputError(fmt::format("{} is swept, and also set by an option; to sweep one value, give --over {}=VALUE",
                                   config::in_quotes(key), key));
    }
  }

  explore::Plan read_plan(const fs::path& file) const {
    try {
      explore::Choices choices{{common_.chip, common_.settings},
                               {},
                               [&](const runtime::SessionOptions& of_job) { return common_.session(of_job); },
                               simulation_arguments()};
      std::ranges::transform(axes_, std::back_inserter(choices.axes), parse_axis);
      explore::Plan plan(JsonValue::read_file(file), std::move(choices));
      require_not_fixed(plan.grid().keys());
      return plan;
    } catch (const std::exception&) {
      runtime::retire_results_quietly(folder());
      throw;
    }
  }

  int merge(const std::vector<fs::path>& paths) const {
    if (!axes_.empty() || !simulation_arguments().empty()) {
      throw InputError("--merge simulates nothing, so it takes only shards, --out and --json");
    }
    if (fs::exists(fs::path(out_) / explore::kShardName)) {
      throw InputError(fmt::format("the table would replace the shard in {}; choose another folder with --out", out_));
    }
    runtime::retire_results(out_);
    const explore::Table table = explore::merge_shards(paths);
    report::OutputFolder folder(out_);
    write_table(table, folder);
    return finish(table);
  }

  int submit(const explore::Plan& plan) {
    report::OutputFolder folder(out_);
    for (const char* name : {explore::kTableName, explore::kPlotName}) folder.check_free(name);
    CommandLine slurm_line("");
    add_slurm_options(slurm_line);
    Texts arguments = arguments_;
    explore::SlurmArray array{std::min(*slurm_shards_, plan.grid().points()), out_, sbatch_options_,
                              slurm_line.take_others(arguments)};
    if (workers_.given) {
      array.sbatch_options.insert(array.sbatch_options.begin(), fmt::format("--cpus-per-task={}", *workers_.given));
    }
    const explore::Table table = explore::run_on_slurm(array);
    write_table(table, folder);
    return finish(table);
  }

  fs::path folder() const { return shard_ ? explore::shard_folder(out_, *shard_) : fs::path(out_); }

  int finish(const explore::Table& table, uint64_t reused = 0) const {
    std::string text = summary_text(table);
    if (shard_) text = fmt::format("Shard {}/{}: {}", shard_->number, shard_->count, text);
    if (reused != 0) text += fmt::format("  reused  {} from an earlier sweep\n", fmt::group_digits(reused));
    text += fmt::format("  files   {} in {}\n",
                        shard_ ? explore::kShardName : fmt::format("{}, {}", explore::kTableName, explore::kPlotName),
                        (folder() / "").string());
    // A shard's failures may be just its share of a good sweep.
    const bool none_ran = !shard_ && table.count(explore::Status::invalid) == table.rows.size();
    const std::string error = none_ran ? "aivsim: no point could run: " + table.rows.at(0).message + '\n' : "";
    report::print(config::printable_lines(error), common_.json ? json_text(table) : config::printable_lines(text));
    if (none_ran) return kCouldNotRun;
    return shard_ || table.best() ? kPassed : kFailed;
  }

  Texts arguments_, axes_, sbatch_options_;
  CommonOptions common_;
  WorkerOption workers_;
  std::string out_;
  std::optional<explore::Share> shard_;
  std::optional<uint64_t> slurm_shards_;
  bool fresh_ = false, merge_ = false;
};

const Command kSweep("sweep", "run a job over many settings and name the fastest",
                     [](const Texts& arguments) { return SweepCommand(arguments).run(); });

}  // namespace
}  // namespace aivsim::cli
