#include "sim/report/trace.h"

#include <map>
#include <nlohmann/json.hpp>
#include <protozero/pbf_reader.hpp>
#include <random>
#include <set>

#include "sim/config/input_error.h"
#include "tests/report/synthetic.h"
#include "tests/support/catch.h"

namespace aivsim::test {
namespace {

using isa::Pipe;
using report::TraceDetail;

// Any message, by field number. The numbers below are from Perfetto's .proto files.
struct Message {
  explicit Message(const std::string& bytes) {
    for (protozero::pbf_reader reader(bytes); reader.next();) {
      const uint32_t field = reader.tag();
      switch (reader.wire_type()) {
        case protozero::pbf_wire_type::varint: numbers[field].push_back(reader.get_uint64()); break;
        case protozero::pbf_wire_type::fixed64: numbers[field].push_back(reader.get_fixed64()); break;
        default: texts[field].push_back(reader.get_string());
      }
    }
  }
  uint64_t number(uint32_t field) { return numbers[field].empty() ? 0 : numbers[field][0]; }
  std::string text(uint32_t field) { return texts[field].empty() ? "" : texts[field][0]; }

  std::map<uint32_t, std::vector<uint64_t>> numbers;
  std::map<uint32_t, std::vector<std::string>> texts;
};

// Reads a trace as Perfetto does, and throws where Perfetto would log an error.
struct Decoded {
  struct Slice {
    std::string track, name, position;
    uint64_t start = 0, end = 0;
    std::map<std::string, uint64_t> numbers{};
    std::vector<uint64_t> flows_out{}, flows_in{};
  };

  explicit Decoded(const std::string& bytes) {
    Message trace(bytes);
    for (const std::string& text : trace.texts[1]) {
      Message packet(text);
      if (packet.number(10) == 0) throw std::runtime_error("a packet has no sequence");
      if (Message track(packet.text(60)); track.number(1) != 0) {
        tracks[track.number(1)] = (track.number(5) != 0 ? tracks.at(track.number(5)) + "/" : "") + track.text(2);
      }
      for (const auto& [table, entries] : Message(packet.text(12)).texts) {
        Message entry(entries.at(0));
        interned[table][entry.number(1)] = entry.text(2) + (table == 4 ? ":" + std::to_string(entry.number(4)) : "");
      }
      if (!packet.text(11).empty()) read_event(Message(packet.text(11)), packet.number(8));
    }
    if (!open.empty()) throw std::runtime_error("a slice does not end");
  }

  void read_event(Message event, uint64_t time) {
    const uint64_t type = event.number(9), track = event.number(11);
    if (type == 4) {
      counters[tracks.at(track)].emplace_back(time, std::bit_cast<double>(event.number(44)));
      return;
    }
    if (type != 3 && time < std::exchange(latest[track], time)) throw std::runtime_error("slices overlap on a track");
    if (type == 2) {
      slices.at(open.at(track)).end = time;
      open.erase(track);
      return;
    }
    Slice slice{tracks.at(track), type == 3 ? event.text(23) : interned[2].at(event.number(10)),
                event.number(34) != 0 ? interned[4].at(event.number(34)) : "", time, time};
    for (const std::string& text : event.texts[4]) {
      Message annotation(text);
      if (annotation.number(1) != 0) slice.numbers[interned[3].at(annotation.number(1))] = annotation.number(3);
    }
    slice.flows_out = event.numbers[47];
    slice.flows_in = event.numbers[48];
    if (type == 1 && !open.emplace(track, slices.size()).second) throw std::runtime_error("slices nest");
    slices.push_back(slice);
  }

  std::vector<Slice> on(const std::string& track) const {
    std::vector<Slice> found = slices;
    std::erase_if(found, [&](const Slice& slice) { return slice.track != "plain/" + track; });
    return found;
  }

  std::vector<Slice> slices;
  std::map<std::string, std::vector<std::pair<uint64_t, double>>> counters;
  std::map<uint64_t, std::string> tracks;
  std::map<uint32_t, std::map<uint64_t, std::string>> interned;
  std::map<uint64_t, size_t> open, latest;
};

struct Recorder {
  explicit Recorder(const report::TraceOptions& options = {})
      : trace(plain_chip(), findings, policy, launches, options, [this](std::string_view piece) { bytes += piece; }) {
    trace.launch_begun(launch_of(2));
  }

  void close(events::Cycle end) {
    trace.launch_ended(end_at(end));
    figures = trace.finish();
  }

  Decoded finish(events::Cycle end) {
    close(end);
    Decoded decoded(bytes);
    CHECK(figures.slices == decoded.slices.size());
    CHECK(figures.end_ns == std::ranges::max(decoded.slices, {}, &Decoded::Slice::end).end);
    return decoded;
  }

  events::Findings findings;
  report::FindingPolicy policy;
  std::vector<report::Launch> launches;
  std::string bytes;
  report::Trace trace;
  report::TraceFigures figures;
};

events::Executed set_flag(Pipe from, Pipe to, events::Cycle time) {
  events::Executed event = work(from, time, time);
  event.activity = events::Activity::release;
  event.sync = {isa::SyncKind::set_flag, from, to, 0};
  return event;
}

isa::Origin line(uint32_t number) { return {isa::Site::here("k.asc", number), "Call", isa::AutoSync::excluded}; }

TEST_CASE("a slice has its core, pipe, source line, bytes and exact cycles") {
  Recorder recorder;
  events::Executed load = work(Pipe::mte2, 101, 304, 1);
  load.name = "load";
  load.origin = line(12);
  load.bytes = 4096;
  recorder.trace.executed(load);
  const Decoded trace = recorder.finish(400);
  const Decoded::Slice slice = trace.on("Core 1/MTE2").at(0);
  CHECK(slice.name == "load");
  CHECK(slice.position == "k.asc:12");
  CHECK(slice.start == 50);
  CHECK(slice.end == 152);
  CHECK(slice.numbers == std::map<std::string, uint64_t>{{"start_cycle", 101}, {"cycles", 203}, {"bytes", 4096}});
  CHECK(trace.on("Launches").at(0).name == "kernel");
}

TEST_CASE("overlapping work goes on sub-lanes, is streamed, and keeps every figure however large") {
  std::mt19937_64 random(2);
  Recorder recorder;
  std::vector<events::Executed> events;
  events::Cycle start = uint64_t{1} << 50, end = 0;
  for (uint32_t i = 0; i < 1500; ++i) {
    start += random() % 40;
    end = std::max(end, start + random() % 200);
    events::Executed& event = events.emplace_back(work(Pipe::v, start, end));
    event.origin = line(1 + random() % 1000);
    event.bytes = random() | 1;
    event.instructions = event.bank_conflict_cycles = event.contention_cycles = 1U << 31;
    event.producers = {1, 0, 2, 3};
    recorder.trace.executed(event);
  }
  CHECK(!recorder.bytes.empty());
  const auto slices = recorder.finish(end).on("Core 0/V");
  CHECK(std::ranges::equal(slices, events, [](const Decoded::Slice& slice, const events::Executed& event) {
    return slice.numbers.at("start_cycle") == event.start && slice.numbers.at("cycles") == event.end - event.start &&
           slice.numbers.at("bytes") == event.bytes && slice.position == "k.asc:" + std::to_string(event.origin.line);
  }));
}

TEST_CASE("a producer has an arrow to each pipe that it releases") {
  Recorder recorder;
  const events::Executed add = work(Pipe::v, 0, 10);
  events::Executed store = work(Pipe::mte3, 20, 30), load = work(Pipe::mte2, 20, 30);
  store.producers[isa::index(Pipe::v)] = load.producers[isa::index(Pipe::v)] = add.id;
  for (const auto& event : {add, set_flag(Pipe::v, Pipe::mte3, 10), set_flag(Pipe::v, Pipe::mte2, 10),
                            work(Pipe::v, 10, 20), store, load}) {
    recorder.trace.executed(event);
  }
  const Decoded trace = recorder.finish(30);
  const std::vector<uint64_t> arriving{trace.on("Core 0/MTE2").at(0).flows_in.at(0),
                                       trace.on("Core 0/MTE3").at(0).flows_in.at(0)};
  CHECK(arriving[0] != arriving[1]);
  CHECK(trace.on("Core 0/V").at(0).flows_out == arriving);
  CHECK(trace.on("Core 0/V").at(1).flows_out.empty());
}

TEST_CASE("an arrow also crosses a barrier of all pipes") {
  Recorder recorder;
  const events::Executed load = work(Pipe::mte2, 0, 10);
  events::Executed barrier = work(Pipe::s, 2, 12), add = work(Pipe::v, 12, 20);
  barrier.activity = events::Activity::barrier;
  add.producers[isa::index(Pipe::mte2)] = load.id;
  for (const auto& event : {load, barrier, add}) recorder.trace.executed(event);
  const Decoded trace = recorder.finish(20);
  CHECK(std::ranges::count(trace.on("Core 0/MTE2").at(0).flows_out, trace.on("Core 0/V").at(0).flows_in.at(0)) == 1);
}

TEST_CASE("flags are slices only on request") {
  const TraceDetail detail = GENERATE(TraceDetail::work, TraceDetail::all);
  Recorder recorder({.detail = detail});
  recorder.trace.executed(set_flag(Pipe::v, Pipe::mte3, 10));
  CHECK(recorder.finish(10).on("Core 0/V sync").size() == (detail == TraceDetail::all ? 1 : 0));
}

TEST_CASE("the area under the bandwidth counter is the bytes that were moved") {
  std::mt19937 random(3);
  Recorder recorder;
  double moved = 0;
  for (events::Cycle start = 0; start < 200'000; start += 1000) {
    events::Executed load = work(Pipe::mte2, start, start + 1500, random() % 2);
    load.bytes = 10'000 + random() % 50'000;
    moved += static_cast<double>(load.bytes);
    recorder.trace.executed(load);
  }
  const auto samples = recorder.finish(200'500).counters.at("plain/Load bandwidth");
  double area = 0;
  for (size_t i = 1; i < samples.size(); ++i) {
    area += samples[i - 1].second * static_cast<double>(samples[i].first - samples[i - 1].first);
  }
  CHECK(std::abs(area / moved - 1) < 1e-3);
  CHECK(samples.size() <= 257);
  CHECK(samples.back().second == 0);
}

TEST_CASE("each side of a finding is marked, at its instruction, unless it is suppressed") {
  Recorder recorder;
  recorder.policy.suppressions = {report::Suppression::parse("mask")};
  const events::Executed add = work(Pipe::v, 600, 700);
  const auto explain = [] { return events::Explanation{"why"}; };
  recorder.findings.add(isa::FindingKind::race, isa::Severity::error,
                        {{line(7), 0, 0, Pipe::v, add.id}, {line(5), 0, 0, Pipe::mte2, 0}}, explain);
  recorder.findings.add(isa::FindingKind::mask, isa::Severity::error, {{line(9)}}, explain);
  recorder.trace.executed(add);
  const auto marks = recorder.finish(800).on("Findings");
  REQUIRE(marks.size() == 2);
  CHECK(marks[0].name == "error: race");
  CHECK(marks[0].position == "k.asc:7");
  CHECK(marks[0].start == 300);
  CHECK(marks[1].position == "k.asc:5");
}

TEST_CASE("each AI CPU has a track, which says that it is uncalibrated") {
  Recorder recorder;
  recorder.trace.cpu_shard({line(3), 1, 100, 150, 0, 80});
  CHECK(recorder.finish(80).on("AI CPU 1 (uncalibrated)").at(0).numbers.at("items") == 50);
}

TEST_CASE("a trace stops at its size limit, stays whole and says where it stopped") {
  Recorder recorder({.limit_bytes = 2000});
  for (events::Cycle start = 0; start < 10'000; start += 10) recorder.trace.executed(work(Pipe::v, start, start + 10));
  const Decoded trace = recorder.finish(10'000);
  CHECK(recorder.bytes.size() < 2500);
  CHECK(recorder.figures.cut_at == trace.on("Core 0/V").size() * 10);
  CHECK(trace.on("Launches").at(0).end == 5000);
  CHECK(trace.on("Left out").at(0).start * 2 == recorder.figures.cut_at);
}

// On both cores, every 100 cycles: a load, and an add that waits for it.
void run_tiles(Recorder& recorder, const isa::Origin& origin = line(3)) {
  for (events::Cycle start = 0; start < 1000; start += 100) {
    for (const uint32_t core : {0, 1}) {
      events::Executed load = work(Pipe::mte2, start, start + 41, core),
                       flag = set_flag(Pipe::mte2, Pipe::v, start + 41),
                       add = work(Pipe::v, start + 51, start + 90, core);
      load.origin = origin;
      load.bytes = 100;
      flag.core = core;
      add.producers[isa::index(Pipe::mte2)] = load.id;
      for (const auto& event : {load, flag, add}) recorder.trace.executed(event);
    }
  }
}

TEST_CASE("a trace of chosen cores and cycles has only those, says so, and has no arrow from what it left out") {
  Recorder recorder({.cores = {{1, 1}}, .window = {260, 520}});
  run_tiles(recorder);
  const Decoded trace = recorder.finish(1000);
  CHECK(std::ranges::none_of(trace.tracks, [](const auto& track) { return track.second.starts_with("plain/Core 0"); }));
  const auto loads = trace.on("Core 1/MTE2"), adds = trace.on("Core 1/V");
  REQUIRE(loads.size() == 3);  // from 300, 400 and 500
  REQUIRE(adds.size() == 3);   // from 251, 351 and 451
  CHECK(adds[0].flows_in.empty());
  CHECK(adds[1].flows_in == loads[0].flows_out);
  CHECK(trace.on("Left out").at(0).name == "all but cores 1 and cycles 260-520");
}

TEST_CASE("an interval is a number or a range") {
  for (const char* good : {"3", "0-7", "5-"}) CHECK(report::Interval::parse(good, "--it").text() == good);
  for (const char* bad : {"", "-", "-3", "7-2", "1-2-3", "1.5", "x", " 1", "99999999999999999999"}) {
    CHECK_THROWS_AS(report::Interval::parse(bad, "--it"), config::InputError);
  }
}

TEST_CASE("Chrome's JSON has the slices and arrows of the native trace, and users' text as text") {
  const isa::Origin origin{isa::Site::here("a\"b\\c\xff.asc", 3), "Call", isa::AutoSync::excluded};
  Recorder native, chrome({.format = report::TraceFormat::chrome});
  for (Recorder* recorder : {&native, &chrome}) {
    recorder->findings.add(isa::FindingKind::race, isa::Severity::error, {{origin}},
                           [] { return events::Explanation{"\"why\"\n"}; });
    run_tiles(*recorder, origin);
  }
  using Span = std::tuple<std::string, std::string, int64_t, int64_t>;
  std::multiset<Span> expected, found;
  for (const auto& slice : native.finish(1000).slices) {
    expected.emplace(slice.track.substr(slice.track.rfind('/') + 1), slice.name, slice.start, slice.end);
  }

  chrome.close(1000);
  const auto file = nlohmann::json::parse(chrome.bytes);
  std::map<int, std::string> threads;
  std::map<uint64_t, std::map<std::string, int64_t>> arrows;
  for (const auto& event : file.at("traceEvents")) {
    const std::string phase = event.at("ph");
    const int64_t start = std::llround(event.value("ts", 0.0) * 1000),
                  length = std::llround(event.value("dur", 0.0) * 1000);
    if (event.at("name") == "thread_name") threads[event.at("tid")] = event.at("args").at("name");
    if (phase == "X" || phase == "i")
      found.emplace(threads.at(event.at("tid")), event.at("name"), start, start + length);
    if (phase == "i") CHECK(event.at("args").at("source") == "a\"b\\c\uFFFD.asc:3");
    if (phase == "s" || phase == "f") arrows[event.at("id")][phase + threads.at(event.at("tid"))] = start;
  }
  CHECK(found == expected);
  CHECK(arrows.size() == 20);
  for (const auto& [id, ends] : arrows) CHECK(ends.at("fV") - ends.at("sMTE2") == 25);
}

TEST_CASE("the critical path has a track of its own") {
  Recorder recorder;
  report::Explanation& explanation = recorder.launches.emplace_back().explanation.emplace();
  explanation.lines = {{"k.asc", 4, "DataCopy", "load", Pipe::mte2}};
  explanation.path.steps = {{1, 0, Pipe::s, 0, 20}, {1, 0, Pipe::mte2, 20, 300}};
  const auto steps = recorder.finish(300).on("Critical path");
  REQUIRE(steps.size() == 2);
  CHECK(steps[1].name == "MTE2 load");
  CHECK(steps[1].position == "k.asc:4");
  CHECK(steps[1].numbers.at("cycles") == 280);
}

TEST_CASE("register instructions are on their units' tracks, counted from their function's start") {
  Recorder recorder({.registers = true});
  const events::Executed function = work(Pipe::v, 100, 200);
  recorder.trace.function_issued({function.id, 0, [] {
                                    return std::vector<events::RegisterStep>{{"exp", "special", line(8), 30, 46},
                                                                             {"load", "load", line(7), 20, 29}};
                                  }});
  recorder.trace.executed(function);
  const Decoded::Slice step = recorder.finish(200).on("Core 0/V special").at(0);
  CHECK(step.name == "exp");
  CHECK(step.position == "k.asc:8");
  CHECK(step.numbers == std::map<std::string, uint64_t>{{"start_cycle", 130}, {"cycles", 16}});
}

}  // namespace
}  // namespace aivsim::test
