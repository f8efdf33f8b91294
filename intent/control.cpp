#include "stipule/control.hpp"

#include <thread>

namespace stipule {

using Clock = std::chrono::steady_clock;

Result<void> Interrupt::check() const {
  if (stop.stop_requested()) return Error{Code::stopped, "the call was stopped"};
  if (deadline && Clock::now() >= *deadline) return Error{Code::deadline_passed, "no rule came before the deadline"};
  return success();
}

Result<void> Interrupt::sleep(std::chrono::milliseconds duration) const {
  for (const auto end = Clock::now() + duration; Clock::now() < end;) {
    STIPULE_CHECK(check());
    std::this_thread::sleep_until(std::min(end, Clock::now() + pulse));
  }
  return check();
}

Result<CallCap::Place> CallCap::enter(const Interrupt& interrupt) {
  std::unique_lock lock{mutex_};
  do {
    STIPULE_CHECK(interrupt.check());
  } while (!left_.wait_for(lock, Interrupt::pulse, [&] { return free_ > 0; }));
  --free_;
  return Place{this};
}

void CallCap::Leave::operator()(CallCap* cap) const {
  const std::scoped_lock lock{cap->mutex_};
  ++cap->free_;
  cap->left_.notify_one();
}

}  // namespace stipule
