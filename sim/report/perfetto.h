// Perfetto's native trace format: a stream of protobuf packets. This knows nothing of the machine.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace aivsim::report::perfetto {

using TrackId = uint32_t;
// Stands for a text or source position that the trace states once. 0 is none.
using InternedId = uint32_t;

struct Number {
  InternedId name = 0;
  uint64_t value = 0;
};

struct Slice {
  static constexpr size_t kMaxNumbers = 6, kMaxFlows = 3;

  void add(InternedId number_name, uint64_t value) { numbers[number_count++] = {number_name, value}; }

  TrackId track = 0;
  InternedId name = 0, position = 0;
  uint8_t number_count = 0, flows_out_count = 0, flows_in_count = 0;
  uint64_t start_ns = 0, end_ns = 0;
  Number numbers[kMaxNumbers];
  // An arrow joins the two slices that share an id.
  uint64_t flows_out[kMaxFlows] = {}, flows_in[kMaxFlows] = {};
};

struct Note {
  std::string name, text;
};

class Writer {
 public:
  using Sink = std::function<void(std::string_view)>;

  explicit Writer(Sink sink);

  // Siblings are shown by rank, and merged if they have one name. A parent of 0 is the top level.
  TrackId add_track(const std::string& name, TrackId parent, int rank);
  TrackId add_counter_track(const std::string& name, const std::string& unit, TrackId parent, int rank);
  InternedId intern_slice_name(const std::string& name);
  InternedId intern_number_name(const std::string& name);
  InternedId intern_position(const std::string& file, uint32_t line, const std::string& function);

  // Slices of one track must not overlap, and must be written in order.
  void write(const Slice& slice);
  void write_instant(TrackId track, uint64_t ns, const std::string& name, InternedId position,
                     const std::vector<Note>& notes);
  void write_counter(TrackId track, uint64_t ns, double value);
  void flush();

  uint64_t bytes() const { return flushed_ + used_; }
  // Instants included, as Perfetto counts them.
  uint64_t slices() const { return slices_; }
  uint64_t end_ns() const { return end_ns_; }

 private:
  template <typename Fill>
  void write_packet(Fill fill);
  template <typename Fill>
  TrackId describe_track(const std::string& name, TrackId parent, int rank, Fill fill);
  template <typename Fill>
  InternedId intern(uint32_t table, Fill fill);

  Sink sink_;
  std::vector<char> buffer_;
  size_t used_ = 0;
  uint64_t flushed_ = 0, slices_ = 0, end_ns_ = 0;
  TrackId last_track_ = 0;
  InternedId last_interned_ = 0;
};

}  // namespace aivsim::report::perfetto
