// Makes each Form once. There are no more of them than lines of source times the different costs that a line has had.
#pragma once

#include "sim/machine/ticket.h"
#include "sim/timing/memo.h"

namespace aivsim::machine {

inline uint64_t address_of(const char* literal) { return reinterpret_cast<uintptr_t>(literal); }

inline uint64_t line_word(const isa::Origin& origin) {
  return timing::two_words(origin.line, timing::packed_bytes(origin.auto_sync));
}

class Forms {
 public:
  using Words = std::array<uint64_t, 2>;

  explicit Forms(size_t most_known = timing::kMostPlans) : known_(most_known) {}

  const Form& of(const isa::Origin& origin, const char* name, const Demand& demand, const isa::Sync& sync = {},
                 bool automatic = false);

  // An instruction whose form follows from its line and two words is known by those, and is validated and priced only
  // once. Null if it is new.
  template <typename MakeWords>
  [[gnu::always_inline]] const Form* find(const isa::Origin& origin, MakeWords words) {
    const Form* const* known = known_.find([&origin, words] { return key_of(origin, words()); });
    return known != nullptr ? *known : nullptr;
  }
  const Form& remember(const isa::Origin& origin, Words words, const Form& form) {
    return *known_.add(key_of(origin, words), &form);
  }

 private:
  using Known = timing::Memo<5, const Form*>;

  [[gnu::always_inline]] static Known::Key key_of(const isa::Origin& origin, Words words) {
    return {line_word(origin), words[0], words[1], address_of(origin.call), address_of(origin.file)};
  }

  uint32_t made_ = 0;
  Known known_;
  timing::Memo<10, Form> all_{decltype(all_)::kUnlimited};
};

}  // namespace aivsim::machine
