#include "sim/report/msprof.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/report/csv.h"

namespace aivsim::report {
namespace {

using isa::Pipe;

constexpr const char* kAbsent = "NA";

// The A2's table has the cube core's columns even for a kernel that does not use it.
constexpr const char* kA2CubeColumns[] = {"time(us)",
                                          "total_cycles",
                                          "cube_time(us)",
                                          "cube_ratio",
                                          "mte1_time(us)",
                                          "mte1_ratio",
                                          "mte2_time(us)",
                                          "mte2_ratio",
                                          "mte3_time(us)",
                                          "mte3_ratio",
                                          "mte3_active_bw(GB/s)",
                                          "fixpipe_time(us)",
                                          "fixpipe_ratio",
                                          "fixpipe_active_bw(GB/s)",
                                          "icache_miss_rate",
                                          "scalar_time(us)",
                                          "scalar_ratio",
                                          "scalar_single_time(us)",
                                          "scalar_dual_time(us)",
                                          "scalar_mte1_stall_time(us)",
                                          "scalar_mte2_stall_time(us)",
                                          "scalar_mte3_stall_time(us)",
                                          "scalar_cube_stall_time(us)",
                                          "scalar_wait_ib_time(us)",
                                          "scalar_wait_time(us)"};

std::string decimal(double value) { return fmt::format("{:.6f}", value); }

// A core's cells, each with its column's name.
class CoreRow {
 public:
  CoreRow(const config::Chip& chip, const CoreFigures& core, size_t number) : chip_(chip), core_(core) {
    const bool is_a2 = chip.generation == isa::Generation::a2;
    add("", "block_id", std::to_string(number));
    add("", "sub_block_id", "vector0");
    if (is_a2) {
      for (const char* column : kA2CubeColumns) add("aic_", column, kAbsent);
    }
    add_time("time(us)", cycles());
    add("aiv_", "total_cycles", std::to_string(cycles()));
    add_pipe("aiv_vec_", Pipe::v);
    if (!is_a2) add_pipe("aiv_scalar_", Pipe::s);
    add_copy_pipe("aiv_mte2_", Pipe::mte2);
    add_copy_pipe("aiv_mte3_", Pipe::mte3);
    add("aiv_", "icache_miss_rate", kAbsent);
    if (is_a2) add_a2_scalar();
  }

  void add(std::string_view prefix, std::string_view column, std::string cell) {
    columns.push_back(std::string(prefix).append(column));
    cells.push_back(std::move(cell));
  }

  std::vector<std::string> columns, cells;

 private:
  Cycle cycles() const { return core_.end - core_.start; }
  const PipeFigures& figures(Pipe pipe) const { return core_.pipes[isa::index(pipe)]; }

  void add_time(const char* column, Cycle time) { add("aiv_", column, decimal(chip_.microseconds(time))); }
  void add_quotient(const char* prefix, const char* column, double dividend, double divisor) {
    add(prefix, column, divisor == 0 ? kAbsent : decimal(dividend / divisor));
  }
  void add_pipe(const char* prefix, Pipe pipe) {
    const Cycle busy = figures(pipe).busy_cycles;
    add(prefix, "time(us)", decimal(chip_.microseconds(busy)));
    add_quotient(prefix, "ratio", static_cast<double>(busy), static_cast<double>(cycles()));
  }
  void add_copy_pipe(const char* prefix, Pipe pipe) {
    add_pipe(prefix, pipe);
    add_quotient(prefix, "active_bw(GB/s)", static_cast<double>(figures(pipe).bytes),
                 chip_.microseconds(figures(pipe).busy_cycles) * 1e3);
  }
  void add_a2_scalar() {
    add_pipe("aiv_scalar_", Pipe::s);
    add("aiv_", "scalar_single_time(us)", kAbsent);
    add("aiv_", "scalar_dual_time(us)", kAbsent);
    add_time("scalar_mte2_stall_time(us)", figures(Pipe::mte2).queue_full_cycles);
    add_time("scalar_mte3_stall_time(us)", figures(Pipe::mte3).queue_full_cycles);
    add("aiv_", "scalar_stall_by_ub_time(us)", kAbsent);
    add_time("scalar_vector_stall_time(us)", figures(Pipe::v).queue_full_cycles);
    add("aiv_", "scalar_wait_ib_time(us)", kAbsent);
    add_time("scalar_wait_time(us)", figures(Pipe::s).wait_cycles);
  }

  const config::Chip& chip_;
  const CoreFigures& core_;
};

}  // namespace

std::string op_basic_info_csv(const config::Chip& chip, const Report& report) {
  std::string text = csv_row({"Op Name", "Op Type", "Task Duration(us)", "Block Dim", "Mix Block Dim", "Device Id",
                              "Pid", "Current Freq", "Rated Freq"});
  const std::string clock = fmt::to_string(chip.clock_mhz);
  for (const Launch& launch : report.launches) {
    if (!is_profiled(launch)) continue;
    text += csv_row({launch.kernel, "vector", decimal(launch.task_us), std::to_string(launch.blocks), kAbsent, "0",
                     kAbsent, clock, clock});
  }
  return text;
}

std::string pipe_utilization_csv(const config::Chip& chip, const Report& report) {
  const bool has_several = std::ranges::count_if(report.launches, is_profiled) > 1;
  size_t launch_number = 0;
  const auto row_of = [&](const CoreFigures& core, size_t number) {
    CoreRow row(chip, core, number);
    if (has_several) row.add("", "launch", std::to_string(launch_number));
    return row;
  };
  std::string text = csv_row(row_of({}, 0).columns);
  for (const Launch& launch : report.launches) {
    if (!is_profiled(launch)) continue;
    for (size_t core = 0; core < launch.cores.size(); ++core) text += csv_row(row_of(launch.cores[core], core).cells);
    ++launch_number;
  }
  return text;
}

}  // namespace aivsim::report
