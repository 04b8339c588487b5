// What a trace is made of, whatever its format. This knows nothing of the machine.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace aivsim::report {

using TrackId = uint32_t;
// Stands for a text or source position that is stated once. 0 is none.
using InternedId = uint32_t;

struct Slice {
  struct Number {
    InternedId name = 0;
    uint64_t value = 0;
  };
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

struct Instant {
  struct Note {
    std::string name, text;
  };

  TrackId track = 0;
  uint64_t ns = 0;
  std::string name;
  InternedId position = 0;
  std::vector<Note> notes;
};

class TraceWriter {
 public:
  using Sink = std::function<void(std::string_view)>;

  virtual ~TraceWriter() = default;

  // Siblings are shown by rank. A group holds tracks and other groups; a parent of 0 is the top level.
  virtual TrackId add_group(const std::string& name, TrackId parent, int rank) = 0;
  virtual TrackId add_track(const std::string& name, TrackId group, int rank) = 0;
  virtual TrackId add_counter_track(const std::string& name, const std::string& unit, TrackId group, int rank) = 0;
  virtual InternedId intern_slice_name(const std::string& name) = 0;
  virtual InternedId intern_number_name(const std::string& name) = 0;
  virtual InternedId intern_position(const std::string& file, uint32_t line, const std::string& function) = 0;

  // Slices of one track must not overlap, and must be written in order.
  virtual void write(const Slice& slice) = 0;
  virtual void write(const Instant& instant) = 0;
  virtual void write_counter(TrackId track, uint64_t ns, double value) = 0;
  virtual void finish() = 0;

  // Those that the sink has had, and those that wait for it.
  virtual uint64_t bytes() const = 0;

 protected:
  static constexpr size_t kBufferBytes = size_t{128} << 10;
};

// Perfetto's native format: a stream of protobuf packets.
std::unique_ptr<TraceWriter> perfetto_writer(TraceWriter::Sink sink);
// Chrome's JSON, in which a group is a process and a track is a thread.
std::unique_ptr<TraceWriter> chrome_writer(TraceWriter::Sink sink);

}  // namespace aivsim::report
