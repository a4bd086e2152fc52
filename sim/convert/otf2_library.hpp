#pragma once

#include <otf2/otf2.h>

#include <memory>
#include <string>

#include "sim/base/error.hpp"

namespace gapsim::formats::otf2 {

template <auto release>
struct Releaser {
  void operator()(auto* object) const { release(object); }
};
/// Owns an object of the library, which `release` frees.
template <class Object, auto release>
using Owned = std::unique_ptr<Object, Releaser<release>>;

/// Turns the library's failures, which it would print, into InputError.
class Checker {
 public:
  Checker(std::string file, std::string failure, std::string fix);

  void operator()(OTF2_ErrorCode code) const;
  template <class Object>
  Object* operator()(Object* made) const {
    (*this)(made == nullptr ? OTF2_ERROR_INVALID : OTF2_SUCCESS);
    return made;
  }
  /// Some failures, such as that of a last write, reach only the library's error handler.
  void check_reported() const;
  static void forget_reported();
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::string file_;
  std::string failure_;
  std::string fix_;
};

}  // namespace gapsim::formats::otf2
