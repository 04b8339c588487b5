#pragma once

#include <functional>
#include <map>
#include <vector>

namespace aivsim::explore {

// Items with equal keys keep their order. Clang 19 warns inside libstdc++ 12's std::stable_sort.
template <typename Item, typename Order, typename Key>
void sort_stably(std::vector<Item>& items, Order order, Key key_of) {
  std::multimap<std::decay_t<std::invoke_result_t<Key, Item&>>, Item*, Order> by_key(order);
  for (Item& item : items) by_key.emplace(std::invoke(key_of, item), &item);
  std::vector<Item> sorted;
  sorted.reserve(items.size());
  for (const auto& [key, item] : by_key) sorted.push_back(std::move(*item));
  items = std::move(sorted);
}

}  // namespace aivsim::explore
