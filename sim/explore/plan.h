// A job, and the points to run it at.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sim/explore/journal.h"
#include "sim/explore/workers.h"
#include "sim/jobs/job.h"

namespace aivsim::explore {

// What the command line adds to the job.
struct Choices {
  jobs::Overrides overrides;
  std::vector<config::JsonMember> axes;  // these replace the job's of the same name
  std::function<runtime::SessionOptions(const runtime::SessionOptions& of_job)> session;
  std::vector<std::string> spelling;  // the words that made `overrides` and `session`
};

class Plan {
 public:
  // Throws config::InputError if the sweep is wrong or too large. Faults in the rest of the job are left to the points.
  Plan(config::JsonValue job, Choices choices);

  const Grid& grid() const { return grid_; }
  // With the hashes of the job and the simulator, and no rows.
  SweepRecord empty_record(const Share& share) const;
  // The files that the job names at a point, as far as it can be read.
  std::vector<std::filesystem::path> files_named(uint64_t point) const;

  // For a worker. The row is taken from `journal`, if that is given and has one for the inputs as they are now.
  PointRecord run(uint64_t point, const Journal* journal) const;

 private:
  jobs::Job job_at(uint64_t point) const;

  config::JsonValue job_;
  Choices choices_;
  std::vector<jobs::SweepAxis> axes_;
  Grid grid_;
  std::string base_hash_;  // of the job without its sweep
  std::string simulator_hash_;
};

// A point as its worker left it, even if that crashed.
PointRecord record_of(const WorkerEnd& end);

}  // namespace aivsim::explore
