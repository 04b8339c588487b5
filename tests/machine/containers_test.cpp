// The machine's own containers against the standard library's, on seeded operations.
#include <map>
#include <random>
#include <set>

#include "sim/checks/byte_set.h"
#include "sim/machine/agenda.h"
#include "sim/timing/memo.h"
#include "tests/support/catch.h"

namespace aivsim::machine {
namespace {

TEST_CASE("a memo finds what was added since it was last full, and nothing else") {
  using Memo = timing::Memo<2, uint32_t>;
  for (const size_t capacity : {size_t{0}, size_t{1}, size_t{7}, size_t{300}, Memo::kUnlimited}) {
    CAPTURE(capacity);
    std::mt19937 random(1);
    Memo memo(capacity);
    std::map<Memo::Key, uint32_t> added;
    for (uint32_t i = 0; i < 5000; ++i) {
      // Mostly a loop, so that guesses are both right and wrong.
      const Memo::Key key = random() % 4 != 0 ? Memo::Key{i % 5, 0} : Memo::Key{random() % 40, random() % 40};
      const uint32_t* found = memo.find([&] { return key; });
      REQUIRE((found != nullptr) == added.contains(key));
      if (found != nullptr) {
        REQUIRE(*found == added[key]);
        continue;
      }
      REQUIRE(memo.add(key, i) == i);
      if (added.size() == capacity) added.clear();
      if (capacity > 0) added[key] = i;
    }
  }
}

TEST_CASE("an agenda gives the earliest cycle, and of equals the lowest core") {
  std::mt19937 random(2);
  for (const uint32_t cores : {1, 2, 5, 48, 64}) {
    Agenda agenda(cores);
    std::vector<events::Cycle> due(cores, kNever);
    for (int i = 0; i < 1000; ++i) {
      const uint32_t core = random() % cores;
      agenda.set(core, due[core] = random() % 3 == 0 ? kNever : random() % 20);
      const auto first = std::ranges::min_element(due);
      REQUIRE(agenda.empty() == (*first == kNever));
      if (agenda.empty()) continue;
      REQUIRE(agenda.first_cycle() == *first);
      REQUIRE(agenda.first_core() == first - due.begin());
    }
  }
}

TEST_CASE("a byte set's summaries agree with its members") {
  constexpr uint64_t kSize = 20'000, kWord = checks::ByteSet::kWordBytes;
  std::mt19937 random(3);
  checks::ByteSet set(kSize, true);
  std::vector<bool> members(kSize, true);
  const auto draw = [&] {
    const uint64_t begin = random() % kSize;
    return semantics::Range{begin, std::min(kSize, begin + random() % (random() % 2 == 0 ? 100 : 6000))};
  };
  const auto count = [&](uint64_t begin, uint64_t end) -> uint64_t {
    return std::count(members.begin() + static_cast<int64_t>(begin), members.begin() + static_cast<int64_t>(end), true);
  };
  for (int i = 0; i < 150; ++i) {
    const semantics::Range changed = draw(), asked = draw();
    const bool member = random() % 2 == 0;
    member ? set.insert(changed) : set.erase(changed);
    for (uint64_t byte = changed.begin; byte < changed.end; ++byte) members[byte] = member;
    REQUIRE(set.count(asked) == count(asked.begin, asked.end));
    REQUIRE(set.intersects(asked) == (count(asked.begin, asked.end) > 0));

    std::set<uint64_t> visited, lacking;
    set.for_each_stretch_not_full([&](semantics::Range stretch) {
      for (uint64_t byte = stretch.begin; byte < stretch.end; byte += kWord) visited.insert(byte);
    });
    for (uint64_t byte = 0; byte < kSize; byte += kWord) {
      if (count(byte, std::min(kSize, byte + kWord)) < std::min(kWord, kSize - byte)) lacking.insert(byte);
    }
    REQUIRE(visited == lacking);
  }
}

}  // namespace
}  // namespace aivsim::machine
