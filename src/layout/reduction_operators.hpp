// What each built-in reduction does to one pair of elements. Integer arithmetic is given unsigned
// types only.
#pragma once

#include <complex>

#include "layout/half.hpp"
#include "layout/reduction.hpp"

namespace isomer::layout {

/// The layout of `std::complex`, as a plain struct that can be packed.
template <class Part>
struct Complex {
  Part real;
  Part imaginary;
};

struct Sum {
  template <class T>
  static T apply(T left, T right) {
    return static_cast<T>(left + right);
  }

  template <class Part>
  static Complex<Part> apply(Complex<Part> left, Complex<Part> right) {
    return {left.real + right.real, left.imaginary + right.imaginary};
  }
};

struct Product {
  template <class T>
  static T apply(T left, T right) {
    return static_cast<T>(1U * left * right);  // narrow types must not be promoted to signed int
  }

  /// The library's product keeps infinities that the textbook formula would turn into NaNs.
  template <class Part>
  static Complex<Part> apply(Complex<Part> left, Complex<Part> right) {
    const auto product =
        std::complex(left.real, left.imaginary) * std::complex(right.real, right.imaginary);
    return {product.real(), product.imag()};
  }
};

struct Minimum {
  template <class T>
  static T apply(T left, T right) {
    return right < left ? right : left;
  }
};

struct Maximum {
  template <class T>
  static T apply(T left, T right) {
    return left < right ? right : left;
  }
};

/// A float has so many more digits that a sum or product of two halves, rounded twice, is still
/// the nearest.
template <class Operator>
struct InFloats {
  static Half apply(Half left, Half right) {
    return Half::nearest_to(Operator::apply(left.widened(), right.widened()));
  }

  static Complex<Half> apply(Complex<Half> left, Complex<Half> right) {
    const auto result =
        Operator::apply(Complex<float>{left.real.widened(), left.imaginary.widened()},
                        Complex<float>{right.real.widened(), right.imaginary.widened()});
    return {Half::nearest_to(result.real), Half::nearest_to(result.imaginary)};
  }
};

struct BitAnd {
  template <class T>
  static T apply(T left, T right) {
    return left & right;
  }
};

struct BitOr {
  template <class T>
  static T apply(T left, T right) {
    return left | right;
  }
};

struct BitXor {
  template <class T>
  static T apply(T left, T right) {
    return left ^ right;
  }
};

struct LogicalAnd {
  template <class T>
  static T apply(T left, T right) {
    return T{left != 0} & T{right != 0};
  }
};

struct LogicalOr {
  template <class T>
  static T apply(T left, T right) {
    return (left | right) != 0;
  }
};

struct LogicalXor {
  template <class T>
  static T apply(T left, T right) {
    return (left != 0) != (right != 0);
  }
};

/// A logical operator for real numbers, which are true unless they are zero.
template <class Logical>
struct OnTruth {
  template <class T>
  static T apply(T left, T right) {
    return static_cast<T>(Logical::apply(int{left != 0}, int{right != 0}));
  }
};

/// Of equal values, these two keep the lower index.
struct MinimumLocation {
  template <class T>
  static T apply(T left, T right) {
    if (left.value == right.value) return right.index < left.index ? right : left;
    return right.value < left.value ? right : left;
  }
};

struct MaximumLocation {
  template <class T>
  static T apply(T left, T right) {
    if (left.value == right.value) return right.index < left.index ? right : left;
    return left.value < right.value ? right : left;
  }
};

}  // namespace isomer::layout
