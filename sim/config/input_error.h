#pragma once

#include <stdexcept>

namespace aivsim::config {

// Something the user gave cannot be used. The message names the file, the place and the cause; the exit status is 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace aivsim::config
