// Recognises a block that waits for another by reading a flag in GM until it changes: a few bytes are read again from
// the same line of source, past the data cache, with no write to GM in between.
#pragma once

#include <vector>

#include "isa/semantics/region.h"
#include "sim/events/findings.h"

namespace aivsim::checks {

class Polling {
 public:
  // Software barriers give each core a 32-byte block.
  static constexpr uint64_t kLargestFlagBytes = 64 * 32;

  // Whether this read repeats one whose value the scalar unit has looked at.
  bool repeats(semantics::Range bytes, const isa::Origin& origin) {
    if (bytes.size() > kLargestFlagBytes) return forget(), false;
    for (const Read& read : reads_) {
      if (read.bytes == bytes && read.line == origin.line) return read.looks < looks_;
    }
    if (reads_.size() == kMostReads) forget();
    reads_.push_back({bytes, origin.line, looks_});
    return false;
  }

  // The scalar unit has read something, or dropped what its cache held.
  void look() { ++looks_; }
  void forget() { reads_.clear(); }

 private:
  static constexpr size_t kMostReads = 64;

  struct Read {
    semantics::Range bytes;
    uint32_t line;
    uint64_t looks;
  };

  std::vector<Read> reads_;
  uint64_t looks_ = 0;
};

}  // namespace aivsim::checks
