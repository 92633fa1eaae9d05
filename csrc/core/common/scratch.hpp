// Working memory that belongs to a call, so that models stay immutable and threads share them.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "core/common/aligned.hpp"

namespace pk {

// Uninitialised memory, reused from call to call.
template <class T>
class Buffer {
  public:
    // Earlier contents may be lost.
    std::span<T> take(std::size_t count) {
        // One huge input must not pin its memory for the life of the thread.
        const bool oversized = capacity_ * sizeof(T) > kKeptBytes && count < capacity_ / 16;
        if (count > capacity_ || oversized) [[unlikely]] {
            const std::size_t capacity = count + count / 2;
            data_.reset(Aligned<T>::allocate(capacity));
            capacity_ = capacity;
        }
        return {data_.get(), count};
    }

  private:
    static constexpr std::size_t kKeptBytes = std::size_t{4} << 20;
    std::unique_ptr<T, Aligned<T>> data_;
    std::size_t capacity_ = 0;
};

// Borrows the thread's spare T. A nested call, from a finaliser or a signal handler, finds the
// spare gone and gets a T of its own.
template <class T>
class Scratch {
  public:
    Scratch() : home_(spare()), held_(home_ ? std::move(home_) : std::make_unique<T>()) {}
    ~Scratch() { home_ = std::move(held_); }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    T& operator*() const { return *held_; }
    T* operator->() const { return held_.get(); }

  private:
    static std::unique_ptr<T>& spare() {
        thread_local std::unique_ptr<T> kept;
        return kept;
    }

    std::unique_ptr<T>& home_;
    std::unique_ptr<T> held_;
};

}  // namespace pk
