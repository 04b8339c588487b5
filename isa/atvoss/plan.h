// A graph as plain data, and the UB buffer that each of its nodes gets.
#pragma once

#include <cstdint>

namespace aivsim::atvoss {

inline constexpr int kMaxSources = 11, kMaxNodes = 256, kMaxInputs = 12, kMaxOutputs = 10, kMaxVariables = 32;

enum class NodeKind : uint8_t { scalar, copy_in, compute, copy_out };

struct Node {
  NodeKind kind = NodeKind::scalar;
  uint32_t element_bytes = 0;
  int scratch_buffers = 0;
  int source_count = 0;
  int sources[kMaxSources] = {};  // the distinct tensor nodes that it reads, by their place in execution order
  int buffer = 0;                 // on even tiles; a copy-out has its source's

  constexpr void add_source(int source) {
    if (source >= 0 && !reads(source)) sources[source_count++] = source;
  }
  constexpr bool reads(int node) const {
    for (int i = 0; i < source_count; ++i) {
      if (sources[i] == node) return true;
    }
    return false;
  }
};

// Buffers are numbered: inputs, outputs, temporaries, second inputs, second outputs.
struct BufferCounts {
  int inputs = 0, outputs = 0, temporaries = 0;

  constexpr int doubled() const { return inputs + outputs; }
  constexpr int single() const { return doubled() + temporaries; }
  constexpr int total() const { return single() + doubled(); }
};

// The nodes of a graph in execution order. Level 2 gives inputs, outputs and temporaries their own buffers; level 1
// lets inputs and temporaries share; level 0 lets all share.
template <int Size>
struct Plan {
  static constexpr int kAutomaticLimit = 10;

  Node nodes[Size];
  int level = 0;
  BufferCounts buffers{};
  uint32_t widest_bytes = 0, narrowest_bytes = UINT32_MAX;

  // A requested level of 0 means the highest that stays within kAutomaticLimit.
  constexpr Plan completed(int requested_level) const {
    Plan plan = *this;
    plan.level = requested_level;
    if (requested_level == 0) {
      plan.level = counts(2).total() <= kAutomaticLimit ? 2 : counts(1).total() <= kAutomaticLimit ? 1 : 0;
    }
    plan.buffers = counts(plan.level);
    plan.assign_buffers();
    for (const Node& node : nodes) {
      if (node.element_bytes > plan.widest_bytes) plan.widest_bytes = node.element_bytes;
      if (node.element_bytes < plan.narrowest_bytes) plan.narrowest_bytes = node.element_bytes;
    }
    return plan;
  }

 private:
  enum Role { kInput, kOutput, kTemporary, kNoBuffer };

  constexpr Role role(int node) const {
    if (nodes[node].kind == NodeKind::copy_in) return kInput;
    if (nodes[node].kind != NodeKind::compute) return kNoBuffer;
    for (const Node& user : nodes) {
      if (user.kind == NodeKind::copy_out && user.reads(node)) return kOutput;
    }
    return kTemporary;
  }

  constexpr int last_use(int node) const {
    int last = Size - 1;
    while (last > node && !nodes[last].reads(node)) --last;
    return last;
  }

  constexpr BufferCounts counts(int at_level) const {
    int by_role[kNoBuffer + 1] = {}, live[Size] = {}, live_temporaries[Size] = {};
    int leading_inputs = 0, peak = 0, peak_temporaries = 0;
    for (int node = 0; node < Size; ++node) {
      const Role held = role(node);
      ++by_role[held];
      if (by_role[kOutput] + by_role[kTemporary] == 0) leading_inputs = by_role[kInput];
      for (int step = held != kNoBuffer ? last_use(node) : -1; step >= node; --step) {
        ++live[step];
        if (held == kTemporary) ++live_temporaries[step];
      }
      const int scratch = nodes[node].scratch_buffers;
      if (live[node] + scratch > peak) peak = live[node] + scratch;
      if (live_temporaries[node] + scratch > peak_temporaries) peak_temporaries = live_temporaries[node] + scratch;
    }
    const int inputs = by_role[kInput];
    if (at_level == 2) return {inputs, by_role[kOutput], peak_temporaries};
    if (at_level == 1) return {inputs, by_role[kOutput], peak_temporaries > 0 && peak > inputs ? peak - inputs : 0};
    const int outputs = peak > leading_inputs ? 1 : 0;
    return {leading_inputs, outputs, peak - leading_inputs - outputs};
  }

  constexpr Role owner(int buffer) const {
    return buffer < buffers.inputs ? kInput : buffer < buffers.doubled() ? kOutput : kTemporary;
  }

  // The buffer of the node's own kind that has been free the longest or, if the level allows, one of another kind.
  constexpr int take_buffer(Role wanted, int* freed_at) const {
    const Role choices[] = {wanted, kTemporary, kInput, kOutput};
    for (int choice = 0; choice < (level == 2 ? 1 : level == 1 ? 3 : 4); ++choice) {
      int oldest = -1;
      for (int buffer = 0; buffer < buffers.single(); ++buffer) {
        const bool available = owner(buffer) == choices[choice] && freed_at[buffer] >= 0;
        if (available && (oldest < 0 || freed_at[buffer] < freed_at[oldest])) oldest = buffer;
      }
      if (oldest < 0) continue;
      freed_at[oldest] = -1;
      return oldest;
    }
    __builtin_unreachable();  // the counts cover the most nodes that are ever alive
  }

  // A node takes its buffer before it frees its sources', so a result never overlaps an operand.
  constexpr void assign_buffers() {
    int freed_at[kMaxNodes] = {}, clock = 0;
    for (int step = 0; step < Size; ++step) {
      Node& node = nodes[step];
      if (role(step) != kNoBuffer) node.buffer = take_buffer(role(step), freed_at);
      if (node.kind == NodeKind::copy_out) node.buffer = nodes[node.sources[0]].buffer;
      for (int i = 0; i < node.source_count; ++i) {
        if (last_use(node.sources[i]) == step) freed_at[nodes[node.sources[i]].buffer] = ++clock;
      }
    }
  }
};

}  // namespace aivsim::atvoss
