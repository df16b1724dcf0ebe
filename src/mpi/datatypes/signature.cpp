#include "mpi/datatypes/signature.hpp"

#include <algorithm>
#include <utility>

#include "checks/enabled.hpp"
#include "mpi/datatypes/checked_arithmetic.hpp"

namespace isomer::mpi {
namespace {

using Measure = MPI_Count Signature::*;

/// Measures in the unit `to` the start of one `signature`, which is `amount` long in the unit
/// `from`. MPI_UNDEFINED if it ends within a scalar.
MPI_Count measure_start(const Signature& signature, MPI_Count amount, Measure from,
                        Measure to) noexcept {
  MPI_Count result = 0;
  for (const auto& [of, count] : signature.terms) {
    const MPI_Count whole = std::min(count, amount / (*of).*from);
    result += whole * (*of).*to;
    amount -= whole * (*of).*from;
    if (whole < count) {
      const MPI_Count rest = measure_start(*of, amount, from, to);
      return rest == MPI_UNDEFINED ? rest : result + rest;
    }
  }
  return amount == 0 ? result : MPI_Count{MPI_UNDEFINED};
}

}  // namespace

Signature::Term Signature::of(const Scalar& scalar, std::size_t slot) {
  auto made = std::make_shared<Signature>();
  made->size = static_cast<MPI_Count>(scalar.size);
  made->elements = 1;
  made->external_size = static_cast<MPI_Count>(scalar.external_size);
  made->scalar = scalar;
  made->fingerprint = Fingerprint::of(slot);
  return {std::move(made), 1};
}

// Nothing overflows, since the size is the largest of the measures and the caller has checked it.
Signature::Term Signature::of(std::vector<Term> terms) {
  if (terms.empty()) return {};
  if (terms.size() == 1) return std::move(terms.front());
  auto made = std::make_shared<Signature>();
  for (const Term& term : terms) {
    made->size += term.count * term.of->size;
    made->elements += term.count * term.of->elements;
    made->external_size += term.count * term.of->external_size;
    if (checks::enabled) {
      made->fingerprint = made->fingerprint.followed_by(
          term.of->fingerprint.repeated(static_cast<std::uint64_t>(term.count)));
    }
  }
  made->terms = std::move(terms);
  return {std::move(made), 1};
}

MPI_Count elements_in(const Signature& signature, MPI_Count bytes) noexcept {
  const MPI_Count rest =
      measure_start(signature, bytes % signature.size, &Signature::size, &Signature::elements);
  return rest == MPI_UNDEFINED ? rest : bytes / signature.size * signature.elements + rest;
}

MPI_Count size_of_elements(const Signature& signature, MPI_Count elements) {
  return checked_sum(checked_product(elements / signature.elements, signature.size),
                     measure_start(signature, elements % signature.elements, &Signature::elements,
                                   &Signature::size));
}

std::optional<Fingerprint> fingerprint_of(const Signature& signature, std::size_t bytes) noexcept {
  Fingerprint start;
  // Takes up to `most` whole copies of `part`, and says whether that was all of them.
  const auto take = [&](const Signature& part, MPI_Count most) {
    const auto size = static_cast<std::size_t>(part.size);
    const std::size_t whole = std::min(bytes / size, static_cast<std::size_t>(most));
    start = start.followed_by(part.fingerprint.repeated(whole));
    bytes -= whole * size;
    return whole == static_cast<std::size_t>(most);
  };
  take(signature, INT64_MAX);
  for (const Signature* cut = &signature; bytes != 0;) {
    if (cut->terms.empty()) return std::nullopt;
    auto term = cut->terms.begin();
    while (take(*term->of, term->count)) ++term;
    cut = term->of.get();
  }
  return start;
}

}  // namespace isomer::mpi
