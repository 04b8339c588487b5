// What the advisers share: a launch, the first instructions of its followed core, and the price of a change to them.
#pragma once

#include <string>

#include "sim/explain/program.h"
#include "sim/report/report.h"

namespace aivsim::explain {

// Of the launch's cycles. A smaller gain is within the model's error.
inline constexpr double kLeastGain = 0.03;

// An edited program, and what it stands for.
struct Trial {
  Program program;
  double cores = 1;    // that run the like of it at once
  double stretch = 1;  // how many times longer the whole is than this part
  Cycle roof = 0;      // what memory needs at least
  bool ideal = false;  // a real kernel may not get all of it
};

struct Gain {
  Cycle cycles = 0;
  report::Advice::Basis basis = report::Advice::Basis::bound;
};

// The loop over tiles, known by the copy that moves most.
struct TileLoop {
  uint32_t line = 0;
  uint64_t trips = 0;         // in the whole run
  std::vector<Index> copies;  // among the steps
};

class Study {
 public:
  Study(const config::Chip& chip, const report::Launch& launch, const Recording& recording,
        report::Explanation& explanation);

  const config::Chip& chip;
  const report::Launch& launch;
  const report::Explanation& explanation;
  const std::vector<report::LineFigures>& lines;
  const std::span<const Step> steps;
  const bool whole;  // the steps are all that the core ran

  const Trial& unchanged() const { return unchanged_; }
  const std::optional<TileLoop>& loop() const { return loop_; }
  Cycle least_gain() const { return static_cast<Cycle>(kLeastGain * static_cast<double>(launch.cycles)) + 1; }
  // The least that the launch can take with its present traffic.
  Cycle floor() const { return explanation.roof_cycles + opening_; }
  // Of the bytes that all cores moved.
  double share_of(const report::CoreFigures& core) const;
  // The bytes of UB that the steps touch: all of them, or copies only.
  uint64_t ub_bytes(bool copies_only) const;
  std::string percent(Cycle cycles) const;

  // Makes the loop do `work` times as much, in tiles `tile` times as large. Needs a loop.
  void resize(Trial& trial, double work, double tile) const;
  // None if the unchanged program, timed again, is not close to the launch.
  Gain price(const Trial& trial);
  // Dropped if the gain is too small.
  void advise(const char* kind, uint32_t line, std::string message, std::string change, Gain gain);

 private:
  std::optional<double> estimate(const Trial& trial) const;
  void scale(Operation& operation, const Step& step, double factor) const;

  std::vector<report::Advice>& advice_;
  Cycle opening_ = 0;  // before the first copy
  Trial unchanged_;
  std::optional<TileLoop> loop_;
  std::optional<double> unchanged_cycles_;
};

// "256 bytes", "16 KiB"
std::string size_text(uint64_t bytes);

void advise_on_synchronisation(Study& study);
void advise_on_copies(Study& study);
void advise_on_computation(Study& study);
void advise_on_cores(Study& study);

}  // namespace aivsim::explain
