#include "sim/runtime/program_link.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "sim/config/input_error.h"
#include "sim/report/summary.h"
#include "sim/runtime/process.h"

namespace aivsim::runtime {
namespace {

constexpr const char* kSettingsVariable = "AIVSIM_SESSION";
constexpr const char* kOutcomesFile = "outcomes";
constexpr const char* kCompiledForFile = "compiled-for";
constexpr const char* kNoRoomMark = "no-room";
constexpr const char* kStartMarkExtension = ".started";

std::filesystem::path start_mark(const std::filesystem::path& folder) {
  return folder / fmt::format("{}{}", getpid(), kStartMarkExtension);
}

// Quoted strings rather than JSON, because paths and messages need not be UTF-8.
struct Writer {
  void operator()(const auto&... values) { (put(values), ...); }

  void put(const auto& value) { stream << value << ' '; }
  void put(const std::string& text) { stream << std::quoted(text) << ' '; }
  void put(TraceDetail detail) { put(static_cast<int>(detail)); }
  void put(report::TraceFormat format) { put(static_cast<int>(format)); }
  void put(const report::Interval& interval) { (*this)(interval.first, interval.last); }
  void put(const config::ChipSetting& setting) { (*this)(setting.key, setting.value); }
  void put(const report::Suppression& rule) { (*this)(static_cast<int>(rule.kind), rule.file, rule.line); }
  template <typename T>
  void put(const std::optional<T>& value) {
    (*this)(value.has_value(), value.value_or(T()));
  }
  template <typename T>
  void put(const std::vector<T>& values) {
    put(values.size());
    for (const T& value : values) put(value);
  }

  std::ostream& stream;
};

struct Reader {
  void operator()(auto&... values) { (get(values), ...); }

  template <typename T>
  T next() {
    T value{};
    get(value);
    return value;
  }
  void get(auto& value) { stream >> value; }
  void get(std::string& text) { stream >> std::quoted(text); }
  void get(TraceDetail& detail) { detail = static_cast<TraceDetail>(next<int>()); }
  void get(report::TraceFormat& format) { format = static_cast<report::TraceFormat>(next<int>()); }
  void get(report::Interval& interval) { (*this)(interval.first, interval.last); }
  void get(config::ChipSetting& setting) { (*this)(setting.key, setting.value); }
  void get(report::Suppression& rule) {
    rule = {static_cast<isa::FindingKind>(next<int>()), next<std::string>(), next<uint32_t>()};
  }
  template <typename T>
  void get(std::optional<T>& value) {
    const bool present = next<bool>();
    value = next<T>();
    if (!present) value.reset();
  }
  template <typename T>
  void get(std::vector<T>& values) {
    for (auto count = next<size_t>(); count > 0 && stream; --count) values.push_back(next<T>());
  }

  std::istream& stream;
};

void transfer_settings(auto archive, auto& settings) {
  auto& session = settings.session;
  archive(settings.chip, settings.auto_sync, settings.chip_settings, settings.json, settings.start_folder,
          settings.mailbox, session.device.time_limit_s, session.out, session.page, session.policy.suppressions,
          session.policy.warnings_fail);
  auto& trace = session.trace;
  archive(trace.detail, trace.format, trace.registers, trace.cores, trace.window, trace.limit_bytes);
}

}  // namespace

std::optional<ProgramSettings> ProgramSettings::from_environment() {
  const char* const text = std::getenv(kSettingsVariable);
  if (text == nullptr) return std::nullopt;
  std::istringstream stream(text);
  stream.imbue(std::locale::classic());
  ProgramSettings settings;
  transfer_settings(Reader{stream}, settings);
  if (!stream) throw config::InputError(fmt::format("{} was not set by this version of aivsim", kSettingsVariable));
  return settings;
}

void ProgramSettings::put_in_environment() const {
  std::ostringstream stream;
  transfer_settings(Writer{stream}, *this);
  setenv(kSettingsVariable, stream.str().c_str(), 1);
}

config::Chip ProgramSettings::load_chip(const std::string& compiled_for) const {
  config::Chip loaded =
      config::load_chip(chip.value_or(compiled_for.empty() ? kDefaultChip : compiled_for), chip_settings, start_folder);
  if (chip && !compiled_for.empty() && config::load_chip(compiled_for).generation != loaded.generation) {
    throw config::InputError(fmt::format("the program is compiled for {}, so it cannot run on {}, another generation",
                                         compiled_for, loaded.name));
  }
  return loaded;
}

Outcome Outcome::of(const report::Report& report, const ProgramSettings& settings) {
  return {report.passed() ? 0 : 1, findings_text(report),
          settings.json ? to_json(report) : summary_text(report, settings.session.out)};
}

void Mailbox::post_compiled_for(const std::string& chip) const { write_text(folder_ / kCompiledForFile, chip); }

void Mailbox::post_session_start() const { write_text(start_mark(folder_), ""); }

bool Mailbox::post(const Outcome& outcome) const {
  std::ostringstream text;
  Writer{text}(outcome.exit_status, outcome.diagnostics, outcome.result);
  if (std::ofstream(folder_ / kOutcomesFile, std::ios::app) << text.str() << std::flush) {
    unlink(start_mark(folder_).c_str());
    return true;
  }
  // A full disk still has room for an empty file.
  const std::ofstream mark(folder_ / kNoRoomMark);
  return false;
}

std::string Mailbox::compiled_for() const { return read_text(folder_ / kCompiledForFile); }

std::vector<Outcome> Mailbox::outcomes() const {
  if (std::filesystem::exists(folder_ / kNoRoomMark)) {
    throw std::runtime_error(
        fmt::format("the program could not write its outcome in {}; make room there, or set TMPDIR",
                    folder_.parent_path().string()));
  }
  std::ifstream file(folder_ / kOutcomesFile);
  std::vector<Outcome> outcomes;
  for (Outcome next; Reader{file}(next.exit_status, next.diagnostics, next.result), file;) outcomes.push_back(next);
  return outcomes;
}

bool Mailbox::misses_outcome() const {
  return std::ranges::any_of(std::filesystem::directory_iterator(folder_),
                             [](const auto& entry) { return entry.path().extension() == kStartMarkExtension; });
}

void add_trap(Session& session, std::string message, std::string repair) {
  session.findings().add(isa::FindingKind::trap, isa::Severity::error, {},
                         [&] { return events::Explanation{std::move(message), std::move(repair)}; });
}

report::Report finish_program(Session& session, report::ProgramEnd end) {
  if (end.signal != 0) {
    add_trap(session, fmt::format("the program's host code was killed by a signal: {}", strsignal(end.signal)),
             "run it with 'aivsim exec --gdb' or -fsanitize=address to find the line");
  }
  session.set(end);
  return session.finish();
}

}  // namespace aivsim::runtime
