// The base class of the C++ wrappers in lagfair.hpp. MIT OR Apache-2.0.

#ifndef LAGFAIR_HANDLE_HPP
#define LAGFAIR_HANDLE_HPP

#include <cstdint>
#include <memory>
#include <optional>

#include "../lagfair.h"

namespace lagfair::detail {

// Calls a C function that returns its result through its last parameter. This returns std::nullopt
// unless the status is OK.
template <class T, class Function, class... Args>
std::optional<T> result(Function function, Args... args) {
    T out{};
    return function(args..., &out) == LAGFAIR_STATUS_OK ? std::optional<T>(out) : std::nullopt;
}

// A pointer that another object owns. A Handle that is made from it never frees it.
template <class T> struct Borrowed { T *pointer; };

// Owns one of the C library's objects, and frees it with `Free`. It can be moved, but not copied.
template <class T, void (*Free)(T *)> class Handle {
  public:
    // Returns the pointer that the C functions take.
    T *get() const { return pointer_.get(); }
    // An object converts to false if it could not be created, or has been moved from.
    explicit operator bool() const { return pointer_ != nullptr; }

  protected:
    // Calls one of the C library's functions that create an object.
    template <class Function, class... Args>
    explicit Handle(Function create, Args... args)
        : pointer_(result<T *>(create, args...).value_or(nullptr), Free) {}
    explicit Handle(Borrowed<T> borrowed) : pointer_(borrowed.pointer, [](T *) {}) {}

  private:
    std::unique_ptr<T, void (*)(T *)> pointer_;
};

} // namespace lagfair::detail

#endif
