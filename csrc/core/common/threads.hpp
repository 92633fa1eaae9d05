// One pool of threads for the whole library. It starts on first use, and again after a fork.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace pk {

// Runs tasks 0 to count - 1, roughly in order, on the caller and `jobs - 1` pool threads. The
// caller can use each result while the later ones are still being computed.
class Tasks {
  public:
    struct State;

    Tasks(std::size_t count, int jobs, std::function<void(std::size_t)> run);
    // Drops the tasks that have not started, and waits for those that have.
    ~Tasks();
    Tasks(const Tasks&) = delete;
    Tasks& operator=(const Tasks&) = delete;

    // Works until `task` is done, and throws what it threw.
    void wait(std::size_t task);

  private:
    std::shared_ptr<State> state_;
};

void parallel_for(std::size_t count, int jobs, std::function<void(std::size_t)> run);

// Whether it may be changed in place. Nothing may copy `shared` meanwhile.
template <class T>
bool is_sole_owner(const std::shared_ptr<T>& shared) {
    if (shared.use_count() > 1) return false;
    // Reading the count orders nothing. Changing it does: the last reader's work is then over.
    std::shared_ptr<T>(shared).reset();
    return true;
}

// The host's answer to "should this thread stop?".
void set_interrupt_check(bool (*should_stop)());

// Throws Interrupted if the host says so. Cheap enough to call every few microseconds.
void poll_interrupt();

}  // namespace pk
