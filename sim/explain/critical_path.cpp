#include "sim/explain/critical_path.h"

namespace aivsim::explain {
namespace {

// The moments of an instruction, in order.
enum class Moment : uint8_t { dispatched, started, free, ended };

struct Point {
  Index step = kNone;
  Moment moment = Moment::ended;
};

class Walk {
 public:
  Walk(Recording& recording, uint32_t queue_depth)
      : recording_(recording), steps_(recording.steps), queue_depth_(queue_depth) {}

  report::CriticalPath run() {
    Point point{static_cast<Index>(
        std::ranges::max_element(steps_, {}, [](const Step& step) { return step.event.end; }) - steps_.begin())};
    now_ = time(point);
    path_.cycles = now_ - recording_.start;
    path_.complete = steps_.size() == recording_.instructions;
    while (now_ > recording_.start) point = step_back(point);
    std::ranges::reverse(path_.steps);
    return std::move(path_);
  }

 private:
  Cycle time(Point point) const {
    if (point.step == kNone) return recording_.start;
    const Executed& event = steps_[point.step].event;
    return std::array{event.dispatched, event.start, free_at(event), event.end}[static_cast<size_t>(point.moment)];
  }

  // The later of the two, if it is not in the future; the first if they tie.
  Point later(Point a, Point b) const { return time(b) > time(a) && time(b) <= now_ ? b : a; }

  Point after_all_work(Point point, const Step& step) const {
    for (const Index work : step.last_work) point = later(point, {work, Moment::ended});
    return point;
  }

  void blame(const Step& step, Pipe pipe, Cause cause, Cycle cycles) {
    cycles = std::min(cycles, now_ - recording_.start);
    if (cycles == 0) return;
    path_.causes[cause] += cycles;
    recording_.lines[step.line].critical[cause] += cycles;
    const report::PathStep* next = path_.steps.empty() ? nullptr : &path_.steps.back();
    const bool joins = next != nullptr && next->pipe == pipe && (pipe == Pipe::s || next->instruction == step.event.id);
    const Cycle end = joins ? next->end : now_;
    now_ -= cycles;
    if (joins) path_.steps.pop_back();
    path_.steps.push_back({step.event.id, step.line, pipe, now_, end});
  }

  Point go(Point to, const Step& step, Pipe pipe, Cause cause) {
    blame(step, pipe, cause, now_ - std::min(now_, time(to)));
    return to;
  }

  Point step_back(Point point) {
    const Step& step = steps_[point.step];
    const Executed& event = step.event;
    switch (point.moment) {
      case Moment::ended:
        if (event.activity == Activity::work) blame(step, event.pipe, Cause::shared_bandwidth, late_contention(event));
        return go({point.step, Moment::free}, step, event.pipe, latency_cause(event.pipe));
      case Moment::free: return before_free(point.step);
      case Moment::started: {
        const Point dispatched{point.step, Moment::dispatched};
        const bool queued = event.pipe != Pipe::s && step.previous != kNone;
        return go(queued ? later(dispatched, {step.previous, Moment::free}) : dispatched, step, event.pipe,
                  Cause::busy);
      }
      default: return before_dispatch(point.step);
    }
  }

  Point before_free(Index position) {
    const Step& step = steps_[position];
    const Executed& event = step.event;
    Point cause{position, Moment::started};
    if (event.activity == Activity::work) {
      Breakdown parts;
      add_occupancy(event, parts);
      for (const Cause part : {Cause::shared_bandwidth, Cause::bank_conflict})
        blame(step, event.pipe, part, parts[part]);
    }
    if (event.activity == Activity::work || event.activity == Activity::state) {
      return go(cause, step, event.pipe, Cause::busy);
    }
    if (step.release != kNone && event.end > event.start) {
      const Step& release = steps_[step.release];
      cause = later({step.release, Moment::started}, {release.last_work[index(release.event.pipe)], Moment::ended});
    } else if (event.sync.kind == isa::SyncKind::barrier && event.pipe != Pipe::s) {
      cause = later(cause, {step.last_work[index(event.pipe)], Moment::ended});
    } else if (event.activity == Activity::barrier || event.sync.kind == isa::SyncKind::sync_all) {
      cause = after_all_work(cause, step);
    }
    return go(cause, step, event.pipe, wait_cause(event.sync.kind));
  }

  Point before_dispatch(Index position) {
    const Step& step = steps_[position];
    blame(step, Pipe::s, Cause::busy, step.event.dispatch_cycles);
    recording_.lines[step.line].critical_dispatch += step.event.dispatch_cycles;
    if (step.event.queue_full_cycles > 0) {
      // Room was made by the instruction that was a whole queue ahead.
      Index ahead = position;
      for (uint32_t n = 0; n < queue_depth_ && ahead != kNone; ++n) ahead = steps_[ahead].previous;
      const bool works = ahead != kNone && steps_[ahead].event.activity == Activity::work;
      return go({ahead, works ? Moment::started : Moment::free}, step, Pipe::s, Cause::queue_full);
    }
    Point before{position - 1, Moment::dispatched};
    if (position > 0 && steps_[position - 1].event.pipe == Pipe::s) before.moment = Moment::free;
    // A new block, or a scalar access that a vector function keeps out of UB, follows other pipes' work.
    return go(after_all_work(before, step), step, Pipe::s, Cause::idle);
  }

  Recording& recording_;
  const std::vector<Step>& steps_;
  uint32_t queue_depth_;
  Cycle now_ = 0;
  report::CriticalPath path_;
};

}  // namespace

report::CriticalPath find_critical_path(Recording& recording, uint32_t queue_depth) {
  return recording.steps.empty() ? report::CriticalPath{} : Walk(recording, queue_depth).run();
}

}  // namespace aivsim::explain
