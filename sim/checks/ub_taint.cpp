#include "sim/checks/ub_taint.h"

#include <fmt/format.h>

#include <cstring>

namespace aivsim::checks {

using events::Place;
using semantics::Access;
using semantics::AccessKind;
using semantics::Footprint;
using semantics::Range;

namespace {

constexpr uint64_t kWordBytes = ByteSet::kWordBytes;

bool is_in_ub(const Access& access, bool written) {
  return access.space == isa::MemorySpace::ub && (access.kind != AccessKind::read) == written;
}

}  // namespace

UbTaint::UbTaint(uint8_t* ub, uint32_t size, std::vector<uint8_t>& shadow, events::Findings& findings)
    : ub_(ub), size_(size), shadow_bytes_(shadow), findings_(findings), bytes_(size, true) {}

void UbTaint::reset() {
  const auto clear = [this](uint64_t begin, uint64_t end) {
    if (begin < size_) std::memset(ub_ + begin, 0, std::min<uint64_t>(end, size_) - begin);
  };
  bytes_.for_each_stretch_not_full([&](Range bytes) { clear(bytes.begin, bytes.end); });
  for (uint64_t i = 0; i < causes_.size(); ++i) {
    if (causes_[i] != 0) clear(i * kWordBytes, (i + 1) * kWordBytes);
  }
  bytes_.fill(true);
  causes_.clear();
  sources_.resize(1);
  accumulator_ = 0;
}

bool UbTaint::intersects(const semantics::Region& region) const {
  bool found = false;
  region.for_each_run([&](Range run) { found = found || bytes_.intersects(run); });
  return found;
}

void UbTaint::define(const semantics::Region& region) {
  region.for_each_run([&](Range run) { bytes_.erase(run); });
}

// Stores through raw pointers pass no instruction. UB starts as zeros, so any other value shows one.
void UbTaint::forgive_raw_writes(Range range) {
  ByteSet::for_each_word(range, [&](uint64_t i, uint64_t inside) {
    const uint64_t members = bytes_.word(i);
    if ((members & inside) == 0 || (!causes_.empty() && causes_[i] != 0)) return;
    for (uint64_t byte = 0; byte < kWordBytes && i * kWordBytes + byte < size_; ++byte) {
      if ((members >> byte & 1) != 0 && ub_[i * kWordBytes + byte] != 0) return bytes_.set_word(i, 0);
    }
  });
}

UbTaint::Cause UbTaint::intern(const TaintSource& source) {
  constexpr size_t kMostSources = 1024;
  for (size_t i = 1; i < sources_.size(); ++i) {
    const isa::Origin& origin = sources_[i].place.origin;
    if (origin.line == source.place.origin.line && origin.file == source.place.origin.file &&
        sources_[i].computed == source.computed)
      return static_cast<Cause>(i);
  }
  if (sources_.size() < kMostSources) sources_.push_back(source);
  return static_cast<Cause>(sources_.size() - 1);
}

UbTaint::Cause UbTaint::cause_of(Range tainted, const Place& place) {
  if (!causes_.empty() && causes_[tainted.begin / kWordBytes] != 0) return causes_[tainted.begin / kWordBytes];
  const size_t known = sources_.size();
  const Cause cause = intern({place, {}});
  if (sources_.size() > known) sources_[cause].bytes = describe_bytes(tainted, nullptr);
  return cause;
}

UbTaint::Cause UbTaint::computed_from(Cause cause) {
  if (cause == 0 || sources_[cause].computed) return cause;
  TaintSource source = sources_[cause];
  source.computed = true;
  return intern(source);
}

void UbTaint::taint(Range range, Cause cause) {
  bytes_.insert(range);
  causes_.resize(size_ / kWordBytes + 1);
  std::fill(&causes_[range.begin / kWordBytes], &causes_[(range.end - 1) / kWordBytes] + 1, cause);
}

semantics::VectorStorage& UbTaint::shadow() {
  shadow_bytes_.resize(size_);
  shadow_.ub = shadow_bytes_.data();
  shadow_.ub_bytes = size_;
  return shadow_;
}

void UbTaint::expand(Range range, uint8_t flag) {
  uint8_t* flags = shadow().ub;
  std::memset(flags + range.begin, 0, range.size());
  for (const Range run : bytes_.runs(range)) std::memset(flags + run.begin, flag, run.size());
}

UbTaint::Cause UbTaint::to_shadow(const Footprint& footprint, const Place& place) {
  Cause cause = 0;
  for (const Access& access : footprint) {
    if (!is_in_ub(access, false)) continue;
    access.region.for_each_run([&](Range run) {
      forgive_raw_writes(run);
      expand(run, access.role == semantics::OperandRole::b ? kOtherFlag : kFlag);
      if (cause == 0 && bytes_.intersects(run)) cause = cause_of(bytes_.runs(run).front(), place);
    });
  }
  return cause;
}

void UbTaint::from_shadow(const Footprint& footprint, Cause cause) {
  const uint8_t* flags = shadow().ub;
  for (const Access& access : footprint) {
    if (!is_in_ub(access, true)) continue;
    access.region.for_each_run([&](Range run) {
      bytes_.erase(run);
      for (uint64_t byte = run.begin; cause != 0 && byte < run.end;) {
        constexpr uint64_t kZeros[4] = {};
        while (byte + sizeof kZeros <= run.end && std::memcmp(flags + byte, kZeros, sizeof kZeros) == 0)
          byte += sizeof kZeros;
        while (byte < run.end && flags[byte] == 0) ++byte;
        const void* next_zero = std::memchr(flags + byte, 0, run.end - byte);
        const uint64_t end = next_zero != nullptr ? static_cast<const uint8_t*>(next_zero) - flags : run.end;
        if (byte < end) taint({byte, end}, cause);
        byte = end;
      }
    });
  }
}

void UbTaint::report(const char* what, Cause cause, const Place& place) {
  const TaintSource& source = sources_[cause];
  const Place places[] = {source.place, place};
  const bool same_line = source.place.origin.line == place.origin.line;
  findings_.add(events::FindingKind::uninitialized, events::Severity::error,
                std::span(places).subspan(same_line ? 1 : 0), [&] {
                  return events::Explanation{
                      fmt::format("uninitialised data reaches {} in {}: {}", what, place.origin.call, describe(source)),
                      "write those bytes first"};
                });
}

void UbTaint::read_accumulator(const Place& place) {
  if (accumulator_ != 0) report("the scalar unit", accumulator_, place);
}

}  // namespace aivsim::checks
