// Events: flags whose pipes are named by the instructions at their two ends.
#pragma once

#include <cstdint>

#include "isa/pto/vocabulary.h"

namespace pto {

// Everything from VECTOR on runs on the vector pipe.
enum class Op : uint16_t {
  // clang-format off
  TLOAD, TSTORE_VEC, SCALAR, TRESHAPE, TCI,
  VECTOR, TABS, TADD, TADDS, TAND, TANDS, TAXPY, TCMP, TCMPS, TCOLEXPAND, TCOLEXPANDADD, TCOLEXPANDDIV,
  TCOLEXPANDEXPDIF, TCOLEXPANDMAX, TCOLEXPANDMIN, TCOLEXPANDMUL, TCOLEXPANDSUB, TCOLMAX, TCOLMIN, TCOLPROD, TCOLSUM,
  TCVT, TDIV, TDIVS, TEXP, TEXPANDS, TFILLPAD_VEC, TFMOD, TFMODS, TFUSEDMULADD, TGATHER, TLOG, TLRELU, TMAX,
  TMAXS, TMIN, TMINS, TMOV_V2V, TMUL, TMULADDDST, TMULS, TNEG, TNOT, TOR, TORS, TPARTADD, TPARTMAX, TPARTMIN, TPARTMUL,
  TPRELU, TRECIP, TRELU, TREM, TREMS, TROWEXPAND, TROWEXPANDADD, TROWEXPANDDIV, TROWEXPANDEXPDIF, TROWEXPANDMAX,
  TROWEXPANDMIN, TROWEXPANDMUL, TROWEXPANDSUB, TROWMAX, TROWMIN, TROWPROD, TROWSUM, TRSQRT, TSEL, TSELS, TSHL, TSHLS,
  TSHR, TSHRS, TSQRT, TSUB, TSUBS, TTRANS, TTRI, TXOR, TXORS,
  // clang-format on
};

// What an instruction returns. Assigning it to an event sets the event's flag, on the instruction's line.
struct RecordEvent {
  aivsim::isa::Origin origin;
};

}  // namespace pto

namespace aivsim::pto {

constexpr isa::Pipe pipe_of(::pto::Op op) {
  if (op == ::pto::Op::TLOAD) return isa::Pipe::mte2;
  if (op == ::pto::Op::TSTORE_VEC) return isa::Pipe::mte3;
  return op < ::pto::Op::VECTOR ? isa::Pipe::s : isa::Pipe::v;
}

constexpr isa::Origin origin_at(isa::Site site, const char* call) { return {site, call, isa::AutoSync::excluded}; }

// The ids of each pair of pipes are handed out in turn.
int64_t next_event_id(isa::Pipe source, isa::Pipe target);

// An order between two pipes: a flag, or a barrier if they are the same.
struct Signal {
  isa::Pipe source, target;
  int64_t id = 0;

  void record(const isa::Origin& origin) const;
  void wait(const isa::Origin& origin) const;
  void record_and_wait(const isa::Origin& origin) const {
    record(origin);
    wait(origin);
  }
};

// An instruction may end with any number of events to wait for, so it cannot end with a defaulted Site. This stands in
// for the first event, if there is one, and notes the caller's line either way.
class After {
 public:
  After(isa::Site site = isa::Site::here()) : site_(site) {}
  After(const Signal& event, isa::Site site = isa::Site::here()) : first_(&event), site_(site) {}

  // Waits for the events.
  isa::Origin begin(const char* call, const auto&... more) const {
    const isa::Origin origin = origin_at(site_, call);
    if (first_ != nullptr) first_->wait(origin);
    (more.wait(origin), ...);
    return origin;
  }

 private:
  const Signal* first_ = nullptr;
  isa::Site site_;
};

}  // namespace aivsim::pto

namespace pto {

template <Op Producer, Op Consumer, bool AutoToken = true, event_t Id = EVENT_ID0>
struct Event : aivsim::pto::Signal {
  Event() : Signal{aivsim::pto::pipe_of(Producer), aivsim::pto::pipe_of(Consumer), Id} {
    if (AutoToken) id = aivsim::pto::next_event_id(source, target);
  }
  Event(const RecordEvent& done) : Event() { record(done.origin); }

  Event& operator=(const RecordEvent& done) {
    record(done.origin);
    return *this;
  }
  Event& Record(aivsim::isa::Site site = aivsim::isa::Site::here()) {
    return *this = RecordEvent{aivsim::pto::origin_at(site, "Record")};
  }
  Event& Wait(aivsim::isa::Site site = aivsim::isa::Site::here()) {
    wait(aivsim::pto::origin_at(site, "Wait"));
    return *this;
  }
};

void TSYNC(aivsim::pto::After after, const auto&... more) { after.begin("TSYNC", more...); }

template <Op Instruction>
void TSYNC(aivsim::isa::Site site = aivsim::isa::Site::here()) {
  constexpr aivsim::isa::Pipe pipe = aivsim::pto::pipe_of(Instruction);
  aivsim::pto::Signal{pipe, pipe}.wait(aivsim::pto::origin_at(site, "TSYNC"));
}

template <pipe_t Source, pipe_t Target>
void PtoSetWaitFlag(event_t set_id = EVENT_ID0, event_t wait_id = EVENT_ID0,
                    aivsim::isa::Site site = aivsim::isa::Site::here()) {
  set_flag(Source, Target, set_id, site);
  wait_flag(Source, Target, wait_id, site);
}

}  // namespace pto
