#pragma once

#include <memory>

#include "sim/explain/account.h"
#include "sim/report/source_text.h"
#include "sim/report/statistics.h"

namespace aivsim::explain {

class Recorder;

// Adds an Explanation to each launch of `statistics`, which must hear of a launch's end first. Every core's cycles are
// attributed; the first and the last core are followed in detail. Its memory does not grow with the number of
// instructions.
class Explainer final : public events::Listener {
 public:
  Explainer(const config::Chip& chip, report::Statistics& statistics);
  ~Explainer() override;

  void launch_begun(const events::LaunchBegun& event) override;
  void executed(const Executed& event) override;
  bool wants_accesses(uint32_t core) const override;
  void accessed(const events::Accessed& event) override;
  void launch_ended(const events::LaunchEnded& event) override;

 private:
  struct Core {
    std::unique_ptr<Recorder> recorder;
    std::array<PipeAccount, isa::kPipeCount> accounts{};
    report::PipeBreakdowns pipes{};
  };

  void attribute(const report::Launch& launch, report::Explanation& explanation);
  void follow(const report::Launch& launch, report::Explanation& explanation);

  const config::Chip& chip_;
  report::Statistics& statistics_;
  report::SourceText sources_;
  std::vector<Core> cores_;  // empty while a launch goes unexplained
  std::map<std::string, uint32_t> advised_launches_;
};

}  // namespace aivsim::explain
