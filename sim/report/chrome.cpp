#include <fmt/compile.h>

#include <nlohmann/json.hpp>
#include <span>

#include "sim/report/trace_writer.h"

namespace aivsim::report {
namespace {

// Users' text may hold any bytes.
std::string json_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

class ChromeWriter final : public TraceWriter {
 public:
  explicit ChromeWriter(Sink sink) : sink_(std::move(sink)) {
    append(FMT_COMPILE(R"({{"displayTimeUnit":"ns","traceEvents":[)"));
  }

  // Processes do not nest, so an inner group follows its parent.
  TrackId add_group(const std::string& name, TrackId parent, int rank) override {
    const TrackId id = remember(fmt::format(R"("pid":{})", texts_.size()));
    describe("process", id, name, parent == 0 ? 0 : rank + 1);
    return id;
  }
  TrackId add_track(const std::string& name, TrackId group, int rank) override {
    const TrackId id = remember(fmt::format(R"("pid":{},"tid":{})", group, texts_.size()));
    describe("thread", id, name, rank);
    return id;
  }
  TrackId add_counter_track(const std::string& name, const std::string& unit, TrackId group, int /*rank*/) override {
    return remember(fmt::format(R"("pid":{},"name":{},"args":{{{})", group, json_string(name), json_string(unit)));
  }
  InternedId intern_slice_name(const std::string& name) override { return remember(json_string(name)); }
  InternedId intern_number_name(const std::string& name) override { return remember(json_string(name)); }
  InternedId intern_position(const std::string& file, uint32_t line, const std::string& function) override {
    return remember(
        fmt::format(R"(,"source":{},"call":{})", json_string(fmt::format("{}:{}", file, line)), json_string(function)));
  }

  void write(const Slice& slice) override {
    begin_event('X', slice.track, slice.start_ns);
    append_time("dur", slice.end_ns - slice.start_ns);
    append(FMT_COMPILE(R"(,"name":{},"args":{{)"), texts_[slice.name]);
    for (size_t i = 0; i < slice.number_count; ++i) {
      append(FMT_COMPILE("{}{}:{}"), i == 0 ? "" : ",", texts_[slice.numbers[i].name], slice.numbers[i].value);
    }
    append(FMT_COMPILE("{}}}}}"), texts_[slice.position]);
    for (const uint64_t id : std::span(slice.flows_out, slice.flows_out_count)) write_flow('s', slice, id);
    for (const uint64_t id : std::span(slice.flows_in, slice.flows_in_count)) write_flow('f', slice, id);
  }
  void write(const Instant& instant) override {
    begin_event('i', instant.track, instant.ns);
    append(FMT_COMPILE(R"(,"s":"t","name":{},"args":{{)"), json_string(instant.name));
    for (const auto& note : instant.notes) {
      append(FMT_COMPILE("{}{}:{}"), &note == instant.notes.data() ? "" : ",", json_string(note.name),
             json_string(note.text));
    }
    append(FMT_COMPILE("{}}}}}"), texts_[instant.position]);
  }
  void write_counter(TrackId track, uint64_t ns, double value) override {
    begin_object('C');
    append_time("ts", ns);
    append(FMT_COMPILE(",{}:{}}}}}"), texts_[track], value);
  }
  void finish() override {
    append(FMT_COMPILE("\n]}}\n"));
    flush();
  }

  uint64_t bytes() const override { return flushed_ + buffer_.size(); }

 private:
  uint32_t remember(std::string text) {
    texts_.push_back(std::move(text));
    return static_cast<uint32_t>(texts_.size() - 1);
  }

  void append(const auto& format, const auto&... values) { fmt::format_to(fmt::appender(buffer_), format, values...); }
  void append_time(const char* key, uint64_t ns) {
    append(FMT_COMPILE(R"(,"{}":{}.{:03})"), key, ns / 1000, ns % 1000);
  }

  void begin_object(char phase) {
    if (buffer_.size() >= kBufferBytes) flush();
    append(FMT_COMPILE("{}\n{{\"ph\":\"{}\""), std::exchange(separator_, ","), phase);
  }
  void begin_event(char phase, TrackId track, uint64_t ns) {
    begin_object(phase);
    append(FMT_COMPILE(",{}"), texts_[track]);
    append_time("ts", ns);
  }

  void describe(const char* kind, TrackId id, const std::string& name, int rank) {
    begin_object('M');
    append(FMT_COMPILE(R"(,{},"name":"{}_name","args":{{"name":{}}}}})"), texts_[id], kind, json_string(name));
    begin_object('M');
    append(FMT_COMPILE(R"(,{},"name":"{}_sort_index","args":{{"sort_index":{}}}}})"), texts_[id], kind, rank);
  }

  // An end of an arrow binds to the slice at its time. At a slice's end that could be the next, so both are at starts.
  void write_flow(char phase, const Slice& slice, uint64_t id) {
    begin_event(phase, slice.track, slice.start_ns);
    append(FMT_COMPILE(R"(,"id":{},"cat":"sync","name":"wait","bp":"e"}})"), id);
  }

  void flush() {
    sink_({buffer_.data(), buffer_.size()});
    flushed_ += buffer_.size();
    buffer_.clear();
  }

  Sink sink_;
  fmt::memory_buffer buffer_;
  uint64_t flushed_ = 0;
  const char* separator_ = "";
  // The piece of JSON that each track and interned id stands for.
  std::vector<std::string> texts_{""};
};

}  // namespace

std::unique_ptr<TraceWriter> chrome_writer(TraceWriter::Sink sink) {
  return std::make_unique<ChromeWriter>(std::move(sink));
}

}  // namespace aivsim::report
