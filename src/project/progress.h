// Rate-limited progress reports for long runs.

#pragma once

#include <chrono>
#include <functional>
#include <mutex>

namespace rolecall {

/// Reports how many files are done, at most every 100 ms, once the run has lasted a second. Threads
/// may share it.
class Progress {
 public:
  explicit Progress(const std::function<void(size_t, size_t)>& show) : show_(show) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() {
    if (shown_) show_(0, 0);
  }

  void step(size_t total) {
    if (!show_) return;
    const std::scoped_lock lock(lock_);
    done_ = std::min(done_ + 1, total);
    if (Clock::now() < next_) return;
    next_ = Clock::now() + std::chrono::milliseconds(100);
    shown_ = true;
    show_(done_, total);
  }

 private:
  using Clock = std::chrono::steady_clock;

  const std::function<void(size_t, size_t)>& show_;
  std::mutex lock_;
  size_t done_ = 0;
  bool shown_ = false;
  Clock::time_point next_ = Clock::now() + std::chrono::seconds(1);
};

}  // namespace rolecall
