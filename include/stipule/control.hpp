// Ending a call to a model early, and bounding how many run at once.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>

#include "stipule/error.hpp"

namespace stipule {

/// What ends a call in mid-flight. Whatever waits looks at it every `pulse`.
struct Interrupt {
  std::stop_token stop;
  std::optional<std::chrono::steady_clock::time_point> deadline;

  static constexpr std::chrono::milliseconds pulse{10};

  /// Fails with `stopped` or `deadline-passed`.
  [[nodiscard]] Result<void> check() const;
  [[nodiscard]] Result<void> sleep(std::chrono::milliseconds duration) const;
};

/// Share one between threads and models to cap their calls together. It must outlive the calls.
class CallCap {
 public:
  explicit CallCap(std::size_t most) : free_(most > 0 ? most : 1) {}

  struct Leave {
    void operator()(CallCap* cap) const;
  };
  /// Holds one place until it is destroyed.
  using Place = std::unique_ptr<CallCap, Leave>;

  /// Waits for a place.
  Result<Place> enter(const Interrupt& interrupt);

 private:
  std::mutex mutex_;
  std::condition_variable left_;
  std::size_t free_;
};

}  // namespace stipule
