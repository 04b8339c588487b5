#include <stdexcept>

#include "sim/report/summary.h"
#include "sim/runtime/process.h"
#include "sim/runtime/session.h"
#include "tests/fuzz/random_kernel.h"
#include "tests/fuzz/targets.h"

namespace aivsim::fuzz {

void run_instructions(std::string_view bytes) {
  Choices choose(bytes);
  const Target& target = choose_target(choose);
  runtime::SessionOptions options{.device = {.auto_sync = !choose.one_in(2)}};
  // Traces and explanations are made only for an output folder.
  std::optional<runtime::TemporaryFolder> folder;
  if (choose.one_in(16)) options.out = folder.emplace().path();
  runtime::Session session(target.chip, options);

  const Globals globals = allocate_globals(choose, bytes);
  const uint32_t launches = choose.one_in(4) ? 2 : 1, blocks = choose.one_of({1, 1, 2, 3});
  for (uint32_t launch = 0; launch < launches; ++launch)
    isa::launch({"random", blocks}, [&] { run_random_kernel(choose, target, globals); });

  const report::Report report = session.finish();
  if (to_json(report).empty() || summary_text(report, options.out).empty()) throw std::logic_error("no report");
  // The device blames the kernel for any crash during a launch, but this one has no pointers or exceptions of its own.
  for (const events::Finding& finding : report.findings) {
    if (finding.message.find("its last instruction was") != std::string::npos ||
        finding.message.starts_with("a raw pointer"))
      throw std::logic_error(finding.message);
  }
}

}  // namespace aivsim::fuzz
