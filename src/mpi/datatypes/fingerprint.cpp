#include "mpi/datatypes/fingerprint.hpp"

#include "mpi/datatypes/datatype.hpp"

namespace isomer::mpi {
namespace {

constexpr std::uint64_t fingerprint_prime = (std::uint64_t{1} << 61U) - 1;
constexpr std::uint64_t fingerprint_base = 0x0f3a'9c51'7be2'd467;

std::uint64_t multiply_add(std::uint64_t left, std::uint64_t right, std::uint64_t term) noexcept {
  return static_cast<std::uint64_t>((__uint128_t{left} * right + term) % fingerprint_prime);
}

}  // namespace

Fingerprint Fingerprint::of(std::size_t slot) noexcept {
  return {slot, fingerprint_base, static_cast<std::uint8_t>(slot),
          slot == slot_of(MPI_BYTE) || slot == slot_of(MPI_PACKED)};
}

Fingerprint Fingerprint::followed_by(const Fingerprint& next) const noexcept {
  if (scale == 1) return next;
  if (next.scale == 1) return *this;
  return {multiply_add(hash, next.scale, next.hash), multiply_add(scale, next.scale, 0),
          only_slot == next.only_slot ? only_slot : std::uint8_t{0}, is_untyped || next.is_untyped};
}

Fingerprint Fingerprint::repeated(std::uint64_t times) const noexcept {
  Fingerprint whole;
  for (Fingerprint doubled = *this; times != 0; times /= 2) {
    if (times % 2 != 0) whole = whole.followed_by(doubled);
    doubled = doubled.followed_by(doubled);
  }
  return whole;
}

}  // namespace isomer::mpi
