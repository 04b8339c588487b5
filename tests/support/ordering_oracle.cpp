#include "tests/support/ordering_oracle.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace aivsim::test {
namespace {

using isa::Pipe;
using isa::SyncKind;

class Graph {
 public:
  explicit Graph(size_t steps)
      : before_(3 * steps), words_(steps / 64 + 1), ended_(before_.size() * words_), state_(before_.size()) {}

  static size_t issue(size_t step) { return 3 * step; }
  static size_t start(size_t step) { return 3 * step + 1; }
  static size_t end(size_t step) { return 3 * step + 2; }
  void order(size_t first, size_t second) { before_[second].push_back(first); }

  // False if there is a cycle.
  bool close() {
    for (size_t node = 0; node < before_.size(); ++node) {
      if (!visit(node)) return false;
    }
    return true;
  }
  bool ends_before(size_t first, size_t second) const {
    return (ended_[start(second) * words_ + first / 64] >> first % 64 & 1) != 0;
  }

 private:
  enum State : uint8_t { unseen, open, closed };

  bool visit(size_t node) {
    if (state_[node] != unseen) return state_[node] == closed;
    state_[node] = open;
    uint64_t* ended = &ended_[node * words_];
    for (const size_t earlier : before_[node]) {
      if (!visit(earlier)) return false;
      const uint64_t* inherited = &ended_[earlier * words_];
      for (size_t word = 0; word < words_; ++word) ended[word] |= inherited[word];
    }
    if (node == end(node / 3)) ended[node / 3 / 64] |= uint64_t{1} << node / 3 % 64;
    state_[node] = closed;
    return true;
  }

  std::vector<std::vector<size_t>> before_;
  size_t words_;
  std::vector<uint64_t> ended_;  // for each node, the steps that have ended by then
  std::vector<State> state_;
};

bool is_release(const Step& step) {
  return step.sync && (step.sync->kind == SyncKind::set_flag || step.sync->kind == SyncKind::unlock);
}
bool holds_pipe(const Step& step) { return step.sync && !is_release(step); }

bool share(const std::vector<semantics::Range>& some, const std::vector<semantics::Range>& others) {
  for (const semantics::Range& a : some) {
    for (const semantics::Range& b : others) {
      if (a.begin < b.end && b.begin < a.end) return true;
    }
  }
  return false;
}

void order_within_pipes(const std::vector<Step>& program, Graph& graph) {
  std::map<Pipe, size_t> previous;
  for (size_t i = 0; i < program.size(); ++i) {
    const Step& step = program[i];
    graph.order(Graph::issue(i), Graph::start(i));
    graph.order(Graph::start(i), Graph::end(i));
    if (i > 0)
      graph.order(
          program[i - 1].pipe == Pipe::s && holds_pipe(program[i - 1]) ? Graph::end(i - 1) : Graph::issue(i - 1),
          Graph::issue(i));
    if (const auto last = previous.find(step.pipe); last != previous.end()) {
      graph.order(holds_pipe(program[last->second]) ? Graph::end(last->second) : Graph::start(last->second),
                  Graph::start(i));
    }
    previous[step.pipe] = i;
    if (!is_release(step) && !(step.sync && step.sync->kind == SyncKind::barrier)) continue;
    // Sets and barriers end after the pipe's earlier instructions; one of them stands for all that came before it.
    for (size_t j = i; j-- > 0;) {
      const bool everything = step.sync->pipe == Pipe::all;
      if (everything || program[j].pipe == step.pipe) graph.order(Graph::end(j), Graph::end(i));
      if (!everything && program[j].pipe == step.pipe && is_release(program[j])) break;
    }
  }
}

// False if a wait has no set.
bool order_between_pipes(const std::vector<Step>& program, Graph& graph) {
  using Name = std::tuple<Pipe, Pipe, int64_t>;
  std::map<Name, std::vector<size_t>> releases, acquires;
  for (size_t i = 0; i < program.size(); ++i) {
    const std::optional<isa::Sync>& sync = program[i].sync;
    if (!sync || sync->kind == SyncKind::barrier) continue;
    const bool is_flag = sync->kind == SyncKind::set_flag || sync->kind == SyncKind::wait_flag;
    (is_release(program[i])
         ? releases
         : acquires)[is_flag ? Name{sync->pipe, sync->target, sync->id} : Name{Pipe::all, Pipe::all, sync->id}]
        .push_back(i);
  }
  for (const auto& [name, waits] : acquires) {
    const size_t free_at_first = std::get<0>(name) == Pipe::all ? 1 : 0;
    for (size_t n = free_at_first; n < waits.size(); ++n) {
      if (n - free_at_first >= releases[name].size()) return false;
      const size_t release = releases[name][n - free_at_first];
      if (program[release].pipe != program[waits[n]].pipe) graph.order(Graph::end(release), Graph::end(waits[n]));
    }
  }
  return true;
}

}  // namespace

Verdict judge(const std::vector<Step>& program, isa::Generation generation) {
  Graph graph(program.size());
  order_within_pipes(program, graph);
  if (!order_between_pipes(program, graph) || !graph.close()) return {true, {}};
  Verdict verdict;
  for (size_t j = 0; j < program.size(); ++j) {
    const Step& later = program[j];
    const bool orders_itself = later.pipe == Pipe::s || (later.pipe == Pipe::v && generation == isa::Generation::a950);
    for (size_t i = 0; i < j && !later.sync; ++i) {
      const Step& earlier = program[i];
      if (earlier.sync || (orders_itself && earlier.pipe == later.pipe) || graph.ends_before(i, j) ||
          graph.ends_before(j, i))
        continue;
      if (share(earlier.writes, later.writes) || share(earlier.writes, later.reads) ||
          share(earlier.reads, later.writes))
        verdict.races.emplace(i, j);
    }
  }
  return verdict;
}

}  // namespace aivsim::test
