// At -O2, GCC vectorises no loop that would need a scalar tail. A loop that straddles two lines
// of code runs at little more than half the speed.
#if !defined(__clang__)
#pragma GCC optimize("vect-cost-model=dynamic", "align-loops=32")
#endif

#include "layout/reduction.hpp"

#include <complex>
#include <cstdint>
#include <type_traits>

#include "layout/reduction_operators.hpp"
#include "platform/cpu.hpp"
#include "util/bytes.hpp"

namespace isomer::layout {
namespace {

template <class T, class Operator>
[[gnu::always_inline]] inline void combine(const void* left, const void* right, void* out,
                                           std::size_t count) {
  const auto* lefts = static_cast<const Unaligned<T>*>(left);
  const auto* rights = static_cast<const Unaligned<T>*>(right);
  auto* outs = static_cast<Unaligned<T>*>(out);
#if !defined(__clang__)
#pragma GCC ivdep  // whether arrays are the same or apart, no iteration reads what another writes
#endif
  for (std::size_t i = 0; i < count; ++i) {
    outs[i].element = Operator::apply(lefts[i].element, rights[i].element);
  }
}

template <class T, class Operator>
void portable_kernel(const void* left, const void* right, void* out, std::size_t count,
                     const void* /*state*/) {
  combine<T, Operator>(left, right, out, count);
}

#if defined(__x86_64__)
/// Without fused multiply-add, so it rounds as the portable kernel does.
template <class T, class Operator>
[[gnu::target("avx2")]] void avx2_kernel(const void* left, const void* right, void* out,
                                         std::size_t count, const void* /*state*/) {
  combine<T, Operator>(left, right, out, count);
}

/// AVX-512 brings fused multiply-add with it, so complex products must not come here.
template <class T, class Operator>
[[gnu::target("avx512f")]] void avx512_kernel(const void* left, const void* right, void* out,
                                              std::size_t count, const void* /*state*/) {
  combine<T, Operator>(left, right, out, count);
}

template <class T>
constexpr bool gains_from_avx512 = std::is_same_v<T, float> || std::is_same_v<T, double>;

template <class T>
constexpr bool gains_from_avx2 = sizeof(T) <= sizeof(double) && std::is_arithmetic_v<T>;

template <class Part>
constexpr bool gains_from_avx2<Complex<Part>> = gains_from_avx2<Part>;
#endif

template <class T, class Operator>
Reduction::Kernel best_kernel() noexcept {
#if defined(__x86_64__)
  if constexpr (gains_from_avx512<T>) {
    if (has_quick_avx512()) return avx512_kernel<T, Operator>;
  }
  if constexpr (gains_from_avx2<T>) {
    if (has_avx2()) return avx2_kernel<T, Operator>;
  }
#endif
  return portable_kernel<T, Operator>;
}

template <std::size_t Size>
using Unsigned = std::conditional_t<
    Size == 1, std::uint8_t,
    std::conditional_t<
        Size == 2, std::uint16_t,
        std::conditional_t<Size == 4, std::uint32_t,
                           std::conditional_t<Size == 8, std::uint64_t, __uint128_t>>>>;

/// Only the order of integers depends on their sign, so the rest is shared by all of one size.
template <class T>
Reduction::Kernel integer_kernel(Operation operation) noexcept {
  using Bits = Unsigned<sizeof(T)>;
  switch (operation) {
    case Operation::sum: return best_kernel<Bits, Sum>();
    case Operation::product: return best_kernel<Bits, Product>();
    case Operation::minimum: return best_kernel<T, Minimum>();
    case Operation::maximum: return best_kernel<T, Maximum>();
    case Operation::bit_and: return best_kernel<Bits, BitAnd>();
    case Operation::bit_or: return best_kernel<Bits, BitOr>();
    case Operation::bit_xor: return best_kernel<Bits, BitXor>();
    case Operation::logical_and: return best_kernel<Bits, LogicalAnd>();
    case Operation::logical_or: return best_kernel<Bits, LogicalOr>();
    case Operation::logical_xor: return best_kernel<Bits, LogicalXor>();
    default: return nullptr;
  }
}

/// No standard has these, but MPICH does.
template <class T>
Reduction::Kernel logical_real_kernel(Operation operation) noexcept {
  if constexpr (std::is_floating_point_v<T>) {
    if (operation == Operation::logical_and) return portable_kernel<T, OnTruth<LogicalAnd>>;
    if (operation == Operation::logical_or) return portable_kernel<T, OnTruth<LogicalOr>>;
    if (operation == Operation::logical_xor) return portable_kernel<T, OnTruth<LogicalXor>>;
  }
  return nullptr;
}

template <class T>
Reduction::Kernel kernel_for(Operation operation, std::type_identity<T> /*type*/) noexcept {
  if constexpr (std::is_floating_point_v<T> || std::is_same_v<T, Quad>) {
    switch (operation) {
      case Operation::sum: return best_kernel<T, Sum>();
      case Operation::product: return best_kernel<T, Product>();
      case Operation::minimum: return best_kernel<T, Minimum>();
      case Operation::maximum: return best_kernel<T, Maximum>();
      default: return logical_real_kernel<T>(operation);
    }
  } else {
    return integer_kernel<T>(operation);
  }
}

Reduction::Kernel kernel_for(Operation operation, std::type_identity<bool> /*type*/) noexcept {
  const bool logical = operation == Operation::logical_and || operation == Operation::logical_or ||
                       operation == Operation::logical_xor;
  return logical ? integer_kernel<Unsigned<sizeof(bool)>>(operation) : nullptr;
}

template <class Part>
Reduction::Kernel kernel_for(Operation operation,
                             std::type_identity<std::complex<Part>> /*type*/) noexcept {
  switch (operation) {
    case Operation::sum: return best_kernel<Complex<Part>, Sum>();
    case Operation::product: return portable_kernel<Complex<Part>, Product>;
    default: return nullptr;
  }
}

Reduction::Kernel kernel_for(Operation operation, std::type_identity<Half> /*type*/) noexcept {
  switch (operation) {
    case Operation::sum: return portable_kernel<Half, InFloats<Sum>>;
    case Operation::product: return portable_kernel<Half, InFloats<Product>>;
    case Operation::minimum: return portable_kernel<Half, InFloats<Minimum>>;
    case Operation::maximum: return portable_kernel<Half, InFloats<Maximum>>;
    default: return nullptr;
  }
}

Reduction::Kernel kernel_for(Operation operation,
                             std::type_identity<std::complex<Half>> /*type*/) noexcept {
  switch (operation) {
    case Operation::sum: return portable_kernel<Complex<Half>, InFloats<Sum>>;
    case Operation::product: return portable_kernel<Complex<Half>, InFloats<Product>>;
    default: return nullptr;
  }
}

template <class Value, class Index>
Reduction::Kernel kernel_for(Operation operation,
                             std::type_identity<Located<Value, Index>> /*type*/) noexcept {
  switch (operation) {
    case Operation::minimum_location: return best_kernel<Located<Value, Index>, MinimumLocation>();
    case Operation::maximum_location: return best_kernel<Located<Value, Index>, MaximumLocation>();
    default: return nullptr;
  }
}

}  // namespace

template <class T>
Reduction reduction_for(Operation operation) noexcept {
  return {.kernel = kernel_for(operation, std::type_identity<T>{}), .element_size = sizeof(T)};
}

template Reduction reduction_for<bool>(Operation) noexcept;
template Reduction reduction_for<char>(Operation) noexcept;
template Reduction reduction_for<signed char>(Operation) noexcept;
template Reduction reduction_for<unsigned char>(Operation) noexcept;
template Reduction reduction_for<wchar_t>(Operation) noexcept;
template Reduction reduction_for<short>(Operation) noexcept;
template Reduction reduction_for<unsigned short>(Operation) noexcept;
template Reduction reduction_for<int>(Operation) noexcept;
template Reduction reduction_for<unsigned>(Operation) noexcept;
template Reduction reduction_for<long>(Operation) noexcept;
template Reduction reduction_for<unsigned long>(Operation) noexcept;
template Reduction reduction_for<long long>(Operation) noexcept;
template Reduction reduction_for<unsigned long long>(Operation) noexcept;
template Reduction reduction_for<__int128_t>(Operation) noexcept;
template Reduction reduction_for<__uint128_t>(Operation) noexcept;
template Reduction reduction_for<Half>(Operation) noexcept;
template Reduction reduction_for<float>(Operation) noexcept;
template Reduction reduction_for<double>(Operation) noexcept;
template Reduction reduction_for<long double>(Operation) noexcept;
template Reduction reduction_for<std::complex<Half>>(Operation) noexcept;
template Reduction reduction_for<std::complex<float>>(Operation) noexcept;
template Reduction reduction_for<std::complex<double>>(Operation) noexcept;
template Reduction reduction_for<std::complex<long double>>(Operation) noexcept;
#if __LDBL_MANT_DIG__ != 113
template Reduction reduction_for<Quad>(Operation) noexcept;
template Reduction reduction_for<std::complex<Quad>>(Operation) noexcept;
#endif
template Reduction reduction_for<Located<short>>(Operation) noexcept;
template Reduction reduction_for<Located<int>>(Operation) noexcept;
template Reduction reduction_for<Located<long>>(Operation) noexcept;
template Reduction reduction_for<Located<float>>(Operation) noexcept;
template Reduction reduction_for<Located<double>>(Operation) noexcept;
template Reduction reduction_for<Located<long double>>(Operation) noexcept;
template Reduction reduction_for<Located<float, float>>(Operation) noexcept;
template Reduction reduction_for<Located<double, double>>(Operation) noexcept;

}  // namespace isomer::layout
