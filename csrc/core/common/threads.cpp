#include "core/common/threads.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "core/common/errors.hpp"
#include "core/common/platform.hpp"

namespace pk {

struct Tasks::State {
    struct Outcome {
        bool done = false;
        std::exception_ptr error;
    };

    std::function<void(std::size_t)> run;
    std::vector<Outcome> outcomes;
    std::size_t next = 0;
    std::size_t running = 0;
    std::mutex mutex;
    std::condition_variable finished;

    // Runs the next task with the lock released. False if none is left.
    bool run_next(std::unique_lock<std::mutex>& lock) {
        if (next == outcomes.size()) return false;
        const std::size_t task = next++;
        ++running;
        lock.unlock();
        std::exception_ptr error;
        try {
            run(task);
        } catch (const std::exception&) {
            error = std::current_exception();
        }
        lock.lock();
        if (error) next = outcomes.size();
        outcomes[task] = {true, error};
        --running;
        finished.notify_all();
        return true;
    }
};

namespace {

constexpr std::chrono::milliseconds kPollInterval{50};
bool (*interrupt_check)() = nullptr;

class Pool {
  public:
    // Never destroyed: its threads outlive `main`, and a forked child has none of them.
    static Pool& instance() {
        static Pool* pool = [] {
            platform::call_in_each_fork([] { pool = new Pool; });
            return new Pool;
        }();
        return *pool;
    }

    void lend_thread(std::shared_ptr<Tasks::State> state) {
        const std::scoped_lock lock(mutex_);
        const bool available =
            idle_ > requests_.size() || (threads_ < kMaxThreads && start_thread());
        if (!available) return;  // the caller does the work
        requests_.push_back(std::move(state));
        requested_.notify_one();
    }

  private:
    static constexpr std::size_t kMaxThreads = 256;

    bool start_thread() {
        try {
            std::thread([this] { serve(); }).detach();
        } catch (const std::system_error&) {
            return false;
        }
        ++threads_;
        ++idle_;
        return true;
    }

    [[noreturn]] void serve() {
        std::unique_lock lock(mutex_);
        for (;;) {
            requested_.wait(lock, [this] { return !requests_.empty(); });
            const auto state = std::move(requests_.front());
            requests_.pop_front();
            --idle_;
            lock.unlock();
            for (std::unique_lock task_lock(state->mutex); state->run_next(task_lock);) {
            }
            lock.lock();
            ++idle_;
        }
    }

    std::mutex mutex_;
    std::condition_variable requested_;
    std::deque<std::shared_ptr<Tasks::State>> requests_;
    std::size_t threads_ = 0;
    std::size_t idle_ = 0;
};

}  // namespace

Tasks::Tasks(std::size_t count, int jobs, std::function<void(std::size_t)> run)
    : state_(std::make_shared<State>()) {
    state_->run = std::move(run);
    state_->outcomes.resize(count);
    const std::size_t threads = std::min<std::size_t>(count, std::max(jobs, 1));
    for (std::size_t i = 1; i < threads; ++i) Pool::instance().lend_thread(state_);
}

Tasks::~Tasks() {
    std::unique_lock lock(state_->mutex);
    state_->next = state_->outcomes.size();
    state_->finished.wait(lock, [this] { return state_->running == 0; });
}

void Tasks::wait(std::size_t task) {
    std::unique_lock lock(state_->mutex);
    while (!state_->outcomes[task].done) {
        if (!state_->run_next(lock)) state_->finished.wait_for(lock, kPollInterval);
        lock.unlock();
        poll_interrupt();
        lock.lock();
    }
    if (const auto error = state_->outcomes[task].error) std::rethrow_exception(error);
}

void parallel_for(std::size_t count, int jobs, std::function<void(std::size_t)> run) {
    if (count == 1) {
        run(0);
        return;
    }
    Tasks tasks(count, jobs, std::move(run));
    for (std::size_t task = 0; task < count; ++task) tasks.wait(task);
}

void set_interrupt_check(bool (*should_stop)()) { interrupt_check = should_stop; }

void poll_interrupt() {
    thread_local std::chrono::steady_clock::time_point last_poll;
    const auto now = std::chrono::steady_clock::now();
    if (now - last_poll < kPollInterval) return;
    last_poll = now;
    if (interrupt_check != nullptr && interrupt_check()) throw Interrupted();
}

}  // namespace pk
