// Races between blocks. They share only GM, and only barriers and counters between cores order them. Those cut each
// block into segments; two accesses are ordered if one's segment had ended, to the other's knowledge, when it began.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>

#include "sim/checks/access_list.h"
#include "sim/checks/allocation.h"
#include "sim/events/findings.h"

namespace aivsim::checks {

class CrossCoreRaces {
 public:
  // For each block, how many of its segments are known to have ended.
  using Knowledge = std::map<uint32_t, uint32_t>;

  CrossCoreRaces(uint32_t cache_line_bytes, events::Findings& findings)
      : cache_line_bytes_(cache_line_bytes), findings_(findings) {}

  void begin_launch(uint32_t blocks);
  // An access of the block's current segment.
  void add(const Allocation& allocation, const PastAccess& access, const events::Place& place);

  // Each of these ends the block's segment. What `arrive` returns is complete once all the parties have arrived.
  std::shared_ptr<const Knowledge> arrive(uint32_t block, uint32_t parties);
  void signal(uint32_t block, int64_t counter);

  void learn(uint32_t block, const Knowledge& knowledge);
  void take_signal(uint32_t block, int64_t counter);

  // This line was seen to read a flag again and again, waiting for another block.
  void note_poll(const isa::Origin& origin);

  // Reports the races among the accesses so far, and forgets them.
  void settle();

 private:
  struct Entry {
    PastAccess access;
    const Allocation* allocation;
    events::Place place;
    std::shared_ptr<const Knowledge> knowledge;
    semantics::Range reach;  // its hull; for a scalar write, in whole cache lines
  };

  // A block's first poll and its last write of something polled.
  struct Handshake {
    events::InstructionId first_poll = ~events::InstructionId{0}, last_signal = 0;
  };

  Knowledge end_segment(uint32_t block);
  bool is_poll(const Entry& entry) const;
  void find_handshakes();
  bool precedes(const Entry& first, const Entry& second) const;
  void compare(const Entry& a, const Entry& b);
  void compare_cache_lines(const Entry& a, const Entry& b);

  uint32_t cache_line_bytes_;
  events::Findings& findings_;
  uint32_t blocks_ = 0;
  std::vector<Entry> entries_;
  std::map<uint32_t, std::shared_ptr<const Knowledge>> knowledge_;
  std::shared_ptr<Knowledge> meeting_;
  uint32_t arrived_ = 0;
  std::map<int64_t, std::deque<Knowledge>> signals_;
  std::set<std::pair<const char*, uint32_t>> polls_;
  std::map<uint32_t, Handshake> handshakes_;
};

}  // namespace aivsim::checks
