#pragma once

#include <vector>

namespace aivsim::test {

// rule(0), rule(1)...
template <typename T, typename Rule>
std::vector<T> table(int count, Rule rule) {
  std::vector<T> values;
  values.reserve(count);
  for (int i = 0; i < count; ++i) values.push_back(static_cast<T>(rule(i)));
  return values;
}

}  // namespace aivsim::test
