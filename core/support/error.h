#pragma once

#include <stdexcept>

namespace patchlab {

/// A failure whose message names the cause and is fit to show to the user.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An option is outside its range. Thrown before any work is done.
class InvalidOption : public Error {
public:
    using Error::Error;
};

/// The caller asked to stop, and there is no partial result worth returning.
class Cancelled : public Error {
public:
    Cancelled() : Error("cancelled") {}
};

} // namespace patchlab
