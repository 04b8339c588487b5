// The points that sweeps have finished in an output folder, in a hidden file that grows by a line for each.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "sim/config/descriptor.h"
#include "sim/explore/records.h"

namespace aivsim::explore {

class Journal {
 public:
  // Throws if another sweep is using the folder, or if the file is not aivsim's.
  explicit Journal(const std::filesystem::path& folder);

  // Null if no such point was finished.
  const Row* find(const std::string& fingerprint) const;
  // Notes that this sweep has the point, and writes it down if it is new.
  void add(const std::string& fingerprint, const Row& row);
  // Forgets the points that this sweep has not added.
  void drop_unused();

 private:
  void append(const std::string& text) const;

  std::filesystem::path path_;
  config::Descriptor file_;
  std::map<std::string, Row> rows_;
  std::set<std::string> used_;
};

}  // namespace aivsim::explore
