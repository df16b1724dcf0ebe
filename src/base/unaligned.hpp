// For loops that the compiler is to vectorise.
#pragma once

namespace isomer {

/// A `T` at any address, among objects of any type.
template <class T>
struct [[gnu::packed, gnu::may_alias]] Unaligned {
  T element;
};

}  // namespace isomer
