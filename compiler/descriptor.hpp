#pragma once

#include <unistd.h>

#include <utility>

namespace stipule {

/// An open file, closed when this is destroyed.
struct Descriptor {
  int number = -1;
  ~Descriptor() { reset(); }
  void reset() {
    if (number >= 0) close(std::exchange(number, -1));
  }
};

}  // namespace stipule
