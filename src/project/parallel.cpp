// Threads take the next index from a shared counter, so one slow item does not hold up the rest.
// The calling thread works too.

#include "rolecall/project/parallel.h"

#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace rolecall {

void in_parallel(size_t count, unsigned jobs, size_t min_items_per_thread,
                 const std::function<void(size_t)>& work) {
  size_t threads = count / min_items_per_thread;
  if (threads > 1)
    threads = std::min<size_t>(threads, jobs == 0 ? std::thread::hardware_concurrency() : jobs);
  std::atomic<size_t> next = 0;
  const auto run = [&] {
    for (size_t i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::future<void>> helpers;
  for (size_t i = 1; i < threads; ++i) helpers.push_back(std::async(std::launch::async, run));
  run();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace rolecall
