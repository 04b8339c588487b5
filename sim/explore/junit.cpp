#include "sim/explore/junit.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/config/held_signals.h"
#include "sim/config/replace_file.h"
#include "sim/explore/text.h"
#include "sim/runtime/process.h"

namespace aivsim::explore {
namespace {

namespace fs = std::filesystem;
using Outcome = TestCase::Outcome;

constexpr std::string_view kHead = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- Written by aivsim check. -->\n";

std::string xml_of(const TestCase& test) {
  std::string xml = fmt::format("    <testcase classname=\"aivsim\" name=\"{}\" time=\"{:.3f}\">\n",
                                xml_text(test.name), test.seconds);
  if (test.outcome == Outcome::passed) {
    xml += fmt::format("      <system-out>{}</system-out>\n", xml_text(test.output));
  } else {
    xml += fmt::format("      <{0} type=\"{1}\" message=\"{2}\">{3}</{0}>\n",
                       test.outcome == Outcome::failure ? "failure" : "error", xml_text(test.type),
                       xml_text(test.message), xml_text(test.output));
  }
  return xml + "    </testcase>\n";
}

std::string xml_of(const std::vector<TestCase>& cases) {
  std::string body;
  double seconds = 0;
  for (const TestCase& test : cases) {
    body += xml_of(test);
    seconds += test.seconds;
  }
  const std::string totals = fmt::format(R"(name="aivsim check" tests="{}" failures="{}" errors="{}" time="{:.3f}")",
                                         cases.size(), std::ranges::count(cases, Outcome::failure, &TestCase::outcome),
                                         std::ranges::count(cases, Outcome::error, &TestCase::outcome), seconds);
  return fmt::format("{0}<testsuites {1}>\n  <testsuite {1}>\n{2}  </testsuite>\n</testsuites>\n", kHead, totals, body);
}

bool may_replace(const fs::path& path) {
  const fs::file_status status = fs::symlink_status(path);
  if (!fs::exists(status)) return true;
  return fs::is_regular_file(status) && (fs::is_empty(path) || runtime::read_text(path).starts_with(kHead));
}

void require_replaceable(const fs::path& path) {
  if (may_replace(path)) return;
  throw std::runtime_error(
      fmt::format("{} was not written by aivsim; move it, or give --junit another name", path.string()));
}

}  // namespace

JunitFile::JunitFile(const fs::path& path)
    : path_(fs::weakly_canonical(fs::absolute(path))), previous_(path_.string() + ".previous") {
  require_replaceable(path_);
  const std::string unfinished =
      xml_of(std::vector<TestCase>{{"aivsim check", Outcome::error, "unfinished", "the check did not run to its end"}});
  const config::HeldSignals held;
  if (const std::string old = runtime::read_text(path_); !old.empty() && old != unfinished) {
    require_replaceable(previous_);
    fs::rename(path_, previous_);
  }
  std::error_code reported_below;
  fs::create_directories(path_.parent_path(), reported_below);
  config::replace_file(path_, unfinished);
}

void JunitFile::finish(const std::vector<TestCase>& cases) const {
  require_replaceable(path_);
  config::replace_file(path_, xml_of(cases));
  if (runtime::read_text(previous_).starts_with(kHead) && may_replace(previous_)) fs::remove(previous_);
}

}  // namespace aivsim::explore
