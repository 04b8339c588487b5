// aivsim as a module of your own SystemC platform. docs/embedding.md is its manual.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <systemc>
#include <tlm>

namespace aivsim {

// A chip's vector cores. While it lives, the process's ACL calls and launches go to it, so there can be only one.
// A launch must come from an SC_THREAD, and holds that thread for the launch's simulated time.
class Accelerator : public sc_core::sc_module {
 public:
  struct Options {
    std::string chip = "910B1";                     // or a chip file
    std::map<std::string, std::string> settings{};  // as with --set: {"cores", "4"}
    std::string out = "aivsim-out";                 // the output folder; if empty, nothing is written
    bool auto_sync = true;
  };

  struct Result {
    bool passed = false;
    std::string text;  // the findings and the summary
    std::string json;  // as in report.json
  };

  // Throws std::exception for a bad chip, setting or folder.
  Accelerator(const sc_core::sc_module_name& name, const Options& options);
  ~Accelerator() override;

  // Of the last launch, from the first core's start to the last core's end.
  uint64_t cycles() const;
  // Writes the output folder. Nothing may be launched afterwards.
  Result finish();

  // Each copy between a core and global memory calls b_transport, which must add to the delay and not wait.
  // It gives times only: the values are in the memory that aclrtMalloc returned.
  tlm::tlm_initiator_socket<> socket{"socket"};

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace aivsim
