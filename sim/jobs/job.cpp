#include "sim/jobs/job.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "sim/config/input_error.h"
#include "sim/config/names.h"
#include "sim/jobs/keys.h"
#include "sim/jobs/user_kernel.h"

namespace aivsim::jobs {
namespace {

using config::JsonValue;
using Names = std::vector<std::string>;

struct Form {
  Names keys;
  Work (*read_work)(const JsonValue& job, const config::Chip& chip);
};

bool is_msprof_case(const JsonValue& job) { return job.find("test_cases") || job.find("kernel_name"); }

Form form_of(const JsonValue& job) {
  Form form{{"dtype", "shape", "input", "seed", "tile_bytes", "buffers"}, read_builtin_work};
  if (is_msprof_case(job)) {
    form = {{"kernel_name", "kernel_path", "blockdim", "mode", "device_id", "magic", "tiling_key", "test_cases"},
            read_msprof_work};
  } else if (const auto kernel = job.find("kernel"); kernel ? kernel->is_object() : job.find("args").has_value()) {
    form = {{"args", "tiling_key"}, read_user_work};
  }
  form.keys.insert(form.keys.begin(), {"chip", "kernel"});
  form.keys.insert(form.keys.end(),
                   {"blocks", "expect", "sweep", "auto_sync", "time_limit_s", "suppress", "format", "$schema"});
  return form;
}

// Whether `key` is the job's rather than the chip's. If it is neither, the error is put at `value`.
bool is_job_key(const std::string& key, const Names& job_keys, const JsonValue& value) {
  const std::string first = key.substr(0, key.find('.'));
  if (config::find_name(first, job_keys)) return true;
  Names keys = config::chip_keys();
  if (config::same_name(first, "costs") || config::find_name(key, keys)) return false;
  keys.insert(keys.begin(), job_keys.begin(), job_keys.end());
  const std::string nearest = config::nearest_name(key, keys);
  value.fail(fmt::format("unknown key {}; {}allowed are the numbers of a chip file, such as ub.bytes, and: {}",
                         config::in_quotes(key), nearest.empty() ? "" : fmt::format("the nearest is '{}'; ", nearest),
                         fmt::join(job_keys, ", ")));
}

config::Chip read_chip(const JsonValue& job, const std::optional<std::string>& chosen,
                       const std::vector<config::ChipSetting>& settings) {
  if (chosen) return config::load_chip(*chosen, settings);
  if (!job.find("chip")) {
    job.fail("the key 'chip' is missing and there is no --chip; " + config::suggest("", config::builtin_chip_names()));
  }
  const JsonValue name = job.at("chip");
  try {
    return config::load_chip(name.string(), settings, name.file().parent_path());
  } catch (const config::InputError& error) {
    constexpr std::string_view kAboutTheName = "chip: ";
    if (!std::string_view(error.what()).starts_with(kAboutTheName)) throw;
    name.fail(error.what() + kAboutTheName.size());
  }
}

runtime::SessionOptions read_options(const JsonValue& job) {
  runtime::SessionOptions options = runtime::default_session_options();
  if (const auto given = job.find("auto_sync")) options.device.auto_sync = given->boolean();
  if (const auto given = job.find("time_limit_s")) options.device.time_limit_s = given->number(0, 1e9);
  if (const auto given = job.find("suppress")) {
    for (const JsonValue& entry : given->array()) {
      const std::string& text = entry.string();
      options.policy.suppressions.push_back(entry.blame([&] { return report::Suppression::parse(text); }));
    }
  }
  return options;
}

// Puts the job's keys in the job, and leaves the chip's in `chip_settings`.
JsonValue with_overrides(JsonValue job, const Overrides& overrides, std::vector<config::ChipSetting>& chip_settings) {
  const Names job_keys = form_of(job).keys;
  const auto apply = [&](const config::ChipSetting& setting, const JsonValue& value) {
    if (is_job_key(setting.key, job_keys, value)) {
      job = with_value(job, setting.key, value);
    } else {
      chip_settings.push_back(setting);
    }
  };
  for (const config::ChipSetting& setting : overrides.settings) {
    apply(setting, JsonValue::from_argument(setting.key, setting.value));
  }
  for (const auto& [key, value] : overrides.point) apply({key, std::string(value.spelling())}, value);
  return job;
}

// "blocks": [8, 16], or "blocks, tile_bytes": [[8, 4096], [16, 2048]].
SweepAxis read_axis(const config::JsonMember& member) {
  SweepAxis axis;
  for (std::string& key : boost::split(axis.keys, member.name, boost::is_any_of(","))) boost::trim(key);
  if (member.value.array().empty()) member.value.fail("needs at least one value");
  for (const JsonValue& step : member.value.array()) {
    if (axis.keys.size() > 1 && (!step.is_array() || step.array().size() != axis.keys.size())) {
      step.fail(fmt::format("must be a list with a value for each of the {} keys", axis.keys.size()));
    }
    axis.steps.push_back(axis.keys.size() > 1 ? step.array() : std::vector{step});
  }
  return axis;
}

std::vector<SweepAxis> read_axes(const JsonValue& job, const std::vector<config::JsonMember>& more) {
  std::vector<config::JsonMember> members;
  if (const auto sweep = job.find("sweep")) members = sweep->members();
  for (const config::JsonMember& member : more) {
    const auto old = std::ranges::find_if(members, [&](auto& of_job) { return same_key(of_job.name, member.name); });
    (old != members.end() ? *old : members.emplace_back(member)) = member;
  }
  const Names job_keys = form_of(job).keys;
  std::vector<SweepAxis> axes;
  Names swept;
  uint64_t points = 1;
  for (const config::JsonMember& member : members) {
    const JsonValue& values = member.value;
    for (const std::string& key : axes.emplace_back(read_axis(member)).keys) {
      is_job_key(key, job_keys, values);
      if (config::find_name(key.substr(0, key.find('.')), {"sweep", "expect"})) values.fail("cannot be swept");
      if (std::ranges::any_of(swept, [&](const std::string& earlier) { return same_key(earlier, key); })) {
        values.fail(config::in_quotes(key) + " is swept twice");
      }
      swept.push_back(key);
      if (swept.size() > kMaxSweptKeys) values.fail(fmt::format("a sweep may have at most {} keys", kMaxSweptKeys));
    }
    points *= values.array().size();
    if (points > kMaxSweepPoints) {
      values.fail(fmt::format("with these values the sweep has more than the limit of {} points", kMaxSweepPoints));
    }
  }
  return axes;
}

}  // namespace

std::filesystem::path Job::build() const {
  const auto* const user_work = work.target<UserWork>();
  return user_work != nullptr ? user_work->build() : "";
}

report::Report Job::run(const runtime::SessionOptions& session) const {
  return work(session, [](runtime::Session& /*session*/) {});
}

report::Report Job::check(const runtime::SessionOptions& session) const {
  return work(session, [&](runtime::Session& running) {
    if (expectation) running.set(expectation->compare(Expectation::of(running.launches())));
  });
}

Job read_job(JsonValue text, const Overrides& overrides) {
  std::vector<config::ChipSetting> chip_settings;
  text = with_overrides(text, overrides, chip_settings);
  if (const auto format = text.find("format"); format && format->number() != 1) {
    format->fail("this version of aivsim reads only format 1");
  }
  const Form form = form_of(text);
  text.allow_only(form.keys);
  Job job{read_chip(text, overrides.chip, chip_settings), read_options(text), {}, {}};
  if (const auto expect = text.find("expect")) job.expectation = Expectation::read(*expect);
  read_axes(text, {});
  job.work = form.read_work(text, job.chip);
  return job;
}

std::vector<SweepAxis> read_sweep(const JsonValue& text, const Overrides& overrides,
                                  const std::vector<config::JsonMember>& more) {
  std::vector<config::ChipSetting> chip_settings;
  return read_axes(with_overrides(text, overrides, chip_settings), more);
}

bool looks_like_job(const JsonValue& text) {
  const auto has = [&](const char* key) { return text.find(key).has_value(); };
  return text.is_object() && std::ranges::any_of(std::array{"kernel", "dtype", "args", "expect"}, has);
}

}  // namespace aivsim::jobs
