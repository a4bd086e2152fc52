#include "sim/analysis/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

#include "sim/base/cores.hpp"

namespace gapsim {

void Workforce::for_each(std::size_t jobs, const std::function<void(std::size_t)>& job) const {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::size_t done = 0;
  std::exception_ptr failure;
  const auto work = [&] {
    try {
      for (std::size_t index = next++; index < jobs; index = next++) {
        job(index);
        if (const std::scoped_lock lock{mutex}; progress) {
          progress(static_cast<double>(++done) / static_cast<double>(jobs));
        }
      }
    } catch (...) {
      next = jobs;
      const std::scoped_lock lock{mutex};
      failure = failure ? failure : std::current_exception();
    }
  };
  // A process has one SimGrid engine, and so one clock for all its flows.
  const int wanted = network == NetworkModel::simgrid ? 1 : threads > 0 ? threads : allowed_cores();
  std::vector<std::jthread> others;
  while (others.size() + 1 < std::min<std::size_t>(wanted, jobs)) {
    others.emplace_back(work);
  }
  work();
  others.clear();
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace gapsim
