#pragma once

#include <exception>
#include <stdexcept>

namespace pk {

// Thrown when the host asks a long call to stop, or has raised an error of its own.
struct Interrupted : std::exception {};

inline void require(bool condition, const char* message) {
    if (!condition) [[unlikely]] {
        throw std::invalid_argument(message);
    }
}

}  // namespace pk
