#include <bit>
#include <cstring>
#include <protozero/pbf_writer.hpp>
#include <protozero/varint.hpp>
#include <span>
#include <utility>

#include "sim/report/trace_writer.h"

namespace aivsim::report {
namespace {

using protozero::pbf_wire_type;
using protozero::pbf_writer;

// Field numbers and values of Perfetto's messages.
constexpr uint32_t kPacket = 1;
namespace packet {
constexpr uint32_t kTimestamp = 8, kSequence = 10, kEvent = 11, kInterned = 12, kFlags = 13, kTrack = 60;
constexpr uint32_t kStateCleared = 1, kStateNeeded = 2;
}  // namespace packet
namespace track {
constexpr uint32_t kId = 1, kName = 2, kParent = 5, kCounter = 8, kChildOrder = 11, kRank = 12;
constexpr uint32_t kByRank = 3, kCounterUnitName = 6;
}  // namespace track
namespace event {
constexpr uint32_t kAnnotation = 4, kType = 9, kNameId = 10, kTrack = 11, kName = 23, kPositionId = 34;
constexpr uint32_t kCounterValue = 44, kFlowOut = 47, kFlowIn = 48;
constexpr uint32_t kBegin = 1, kEnd = 2, kInstant = 3, kCounter = 4;
}  // namespace event
namespace annotation {
constexpr uint32_t kNameId = 1, kUnsigned = 3, kText = 6, kName = 10;
}
namespace interned {
constexpr uint32_t kSliceNames = 2, kAnnotationNames = 3, kPositions = 4;
constexpr uint32_t kId = 1, kText = 2, kFile = 2, kFunction = 3, kLine = 4;
}  // namespace interned

constexpr uint32_t kOnlySequence = 1;
constexpr size_t kLargestSliceBytes = 512;

// Writes the fields of a slice straight into the buffer. pbf_writer, which grows a string and moves each nested message
// once its length is known, is too slow for these.
class Cursor {
 public:
  explicit Cursor(char* at) : at_(at) {}

  char* at() const { return at_; }

  void number(uint32_t field, uint64_t value) {
    key(field, pbf_wire_type::varint);
    at_ += protozero::add_varint_to_buffer(at_, value);
  }
  void fixed(uint32_t field, uint64_t value) {
    static_assert(std::endian::native == std::endian::little);
    key(field, pbf_wire_type::fixed64);
    std::memcpy(at_, &value, sizeof value);
    at_ += sizeof value;
  }
  template <typename Fill>
  void message(uint32_t field, Fill fill) {
    key(field, pbf_wire_type::length_delimited);
    char* const length = at_++;
    fill();
    const size_t size = at_ - length - 1;
    if (protozero::length_of_varint(size) > 1) [[unlikely]] {
      std::memmove(length + 2, length + 1, size);
      ++at_;
    }
    protozero::add_varint_to_buffer(length, size);
  }

 private:
  void key(uint32_t field, pbf_wire_type type) {
    at_ += protozero::add_varint_to_buffer(at_, field << 3 | static_cast<uint32_t>(type));
  }

  char* at_;
};

class Writer final : public TraceWriter {
 public:
  explicit Writer(Sink sink) : sink_(std::move(sink)), buffer_(kBufferBytes) {}

  TrackId add_group(const std::string& name, TrackId parent, int rank) override {
    return add_track(name, parent, rank);
  }
  // Siblings of one name are merged on screen.
  TrackId add_track(const std::string& name, TrackId parent, int rank) override;
  TrackId add_counter_track(const std::string& name, const std::string& unit, TrackId parent, int rank) override;
  InternedId intern_slice_name(const std::string& name) override;
  InternedId intern_number_name(const std::string& name) override;
  InternedId intern_position(const std::string& file, uint32_t line, const std::string& function) override;

  void write(const Slice& slice) override;
  void write(const Instant& instant) override;
  void write_counter(TrackId track, uint64_t ns, double value) override;
  void finish() override { flush(); }

  uint64_t bytes() const override { return flushed_ + used_; }

 private:
  template <typename Fill>
  void write_packet(Fill fill);
  template <typename Fill>
  TrackId describe_track(const std::string& name, TrackId parent, int rank, Fill fill);
  template <typename Fill>
  InternedId intern(uint32_t table, Fill fill);
  void flush();

  Sink sink_;
  std::vector<char> buffer_;
  size_t used_ = 0;
  uint64_t flushed_ = 0;
  TrackId last_track_ = 0;
  InternedId last_interned_ = 0;
};

template <typename Fill>
void Writer::write_packet(Fill fill) {
  std::string bytes;
  {
    pbf_writer trace(bytes);
    pbf_writer fields(trace, kPacket);
    fields.add_uint32(packet::kSequence, kOnlySequence);
    fields.add_uint32(packet::kFlags, packet::kStateNeeded | (this->bytes() == 0 ? packet::kStateCleared : 0));
    fill(fields);
  }
  if (bytes.size() > buffer_.size() - used_) flush();
  if (bytes.size() > buffer_.size()) buffer_.resize(bytes.size());
  used_ += bytes.copy(buffer_.data() + used_, bytes.size());
}

template <typename Fill>
TrackId Writer::describe_track(const std::string& name, TrackId parent, int rank, Fill fill) {
  write_packet([&](pbf_writer& fields) {
    pbf_writer descriptor(fields, packet::kTrack);
    descriptor.add_uint64(track::kId, ++last_track_);
    descriptor.add_string(track::kName, name);
    if (parent != 0) descriptor.add_uint64(track::kParent, parent);
    descriptor.add_int32(track::kRank, rank);
    fill(descriptor);
  });
  return last_track_;
}

template <typename Fill>
InternedId Writer::intern(uint32_t table, Fill fill) {
  write_packet([&](pbf_writer& fields) {
    pbf_writer tables(fields, packet::kInterned);
    pbf_writer entry(tables, table);
    entry.add_uint64(interned::kId, ++last_interned_);
    fill(entry);
  });
  return last_interned_;
}

TrackId Writer::add_track(const std::string& name, TrackId parent, int rank) {
  return describe_track(name, parent, rank,
                        [](pbf_writer& descriptor) { descriptor.add_enum(track::kChildOrder, track::kByRank); });
}

TrackId Writer::add_counter_track(const std::string& name, const std::string& unit, TrackId parent, int rank) {
  return describe_track(name, parent, rank, [&](pbf_writer& descriptor) {
    pbf_writer(descriptor, track::kCounter).add_string(track::kCounterUnitName, unit);
  });
}

InternedId Writer::intern_slice_name(const std::string& name) {
  return intern(interned::kSliceNames, [&](pbf_writer& entry) { entry.add_string(interned::kText, name); });
}

InternedId Writer::intern_number_name(const std::string& name) {
  return intern(interned::kAnnotationNames, [&](pbf_writer& entry) { entry.add_string(interned::kText, name); });
}

InternedId Writer::intern_position(const std::string& file, uint32_t line, const std::string& function) {
  return intern(interned::kPositions, [&](pbf_writer& entry) {
    entry.add_string(interned::kFile, file);
    entry.add_string(interned::kFunction, function);
    entry.add_uint32(interned::kLine, line);
  });
}

[[gnu::flatten]] void Writer::write(const Slice& slice) {
  if (buffer_.size() - used_ < kLargestSliceBytes) flush();
  Cursor out(buffer_.data() + used_);
  out.message(kPacket, [&] {
    out.number(packet::kTimestamp, slice.start_ns);
    out.number(packet::kSequence, kOnlySequence);
    out.number(packet::kFlags, packet::kStateNeeded);
    out.message(packet::kEvent, [&] {
      out.number(event::kType, event::kBegin);
      out.number(event::kTrack, slice.track);
      out.number(event::kNameId, slice.name);
      if (slice.position != 0) out.number(event::kPositionId, slice.position);
      for (const Slice::Number& number : std::span(slice.numbers, slice.number_count)) {
        out.message(event::kAnnotation, [&] {
          out.number(annotation::kNameId, number.name);
          out.number(annotation::kUnsigned, number.value);
        });
      }
      for (const uint64_t id : std::span(slice.flows_out, slice.flows_out_count)) out.fixed(event::kFlowOut, id);
      for (const uint64_t id : std::span(slice.flows_in, slice.flows_in_count)) out.fixed(event::kFlowIn, id);
    });
  });
  out.message(kPacket, [&] {
    out.number(packet::kTimestamp, slice.end_ns);
    out.number(packet::kSequence, kOnlySequence);
    out.message(packet::kEvent, [&] {
      out.number(event::kType, event::kEnd);
      out.number(event::kTrack, slice.track);
    });
  });
  used_ = out.at() - buffer_.data();
}

void Writer::write(const Instant& instant) {
  write_packet([&](pbf_writer& fields) {
    fields.add_uint64(packet::kTimestamp, instant.ns);
    pbf_writer mark(fields, packet::kEvent);
    mark.add_enum(event::kType, event::kInstant);
    mark.add_uint64(event::kTrack, instant.track);
    mark.add_string(event::kName, instant.name);
    if (instant.position != 0) mark.add_uint64(event::kPositionId, instant.position);
    for (const Instant::Note& note : instant.notes) {
      pbf_writer text(mark, event::kAnnotation);
      text.add_string(annotation::kName, note.name);
      text.add_string(annotation::kText, note.text);
    }
  });
}

void Writer::write_counter(TrackId track, uint64_t ns, double value) {
  write_packet([&](pbf_writer& fields) {
    fields.add_uint64(packet::kTimestamp, ns);
    pbf_writer counter(fields, packet::kEvent);
    counter.add_enum(event::kType, event::kCounter);
    counter.add_uint64(event::kTrack, track);
    counter.add_double(event::kCounterValue, value);
  });
}

void Writer::flush() {
  sink_({buffer_.data(), used_});
  flushed_ += std::exchange(used_, 0);
}

}  // namespace

std::unique_ptr<TraceWriter> perfetto_writer(TraceWriter::Sink sink) {
  return std::make_unique<Writer>(std::move(sink));
}

}  // namespace aivsim::report
