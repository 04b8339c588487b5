// What the README and the reference pages show is what aivsim prints.
#include "tests/jobs/page.h"

namespace aivsim::test {
namespace {

// The reader has the checkout's jobs, and the files of the tutorial.
void prepare(const Workspace& workspace) {
  std::filesystem::copy("configs", workspace.path("configs"));
  follow_page("docs/tutorial.md", workspace, [](const std::string&) {});
}

TEST_CASE("the README shows real output") {
  const Workspace workspace;
  prepare(workspace);
  const std::string readme = runtime::read_text("README.md");
  const auto shows = [&](const std::string& text) {
    return readme.find("```\n" + text + "```\n") != std::string::npos;
  };
  CHECK(shows(workspace.run("aivsim run configs/neg.json").output));
  const std::string findings = workspace.run("aivsim run scale.json --source racy.asc").errors;
  CHECK(shows(findings.substr(0, findings.find("\n\n") + 1)));
}

TEST_CASE("the reference pages show real output") {
  const Workspace workspace;
  prepare(workspace);
  for (const char* page : {"docs/jobs.md", "docs/reports.md", "docs/sweeps.md"}) {
    int commands = 0;
    follow_page(page, workspace, [&](const std::string&) { ++commands; });
    CHECK(commands > 0);
  }
}

}  // namespace
}  // namespace aivsim::test
