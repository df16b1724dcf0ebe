#include "mpi/checks/message_types.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

#include "diagnostics/call_site.hpp"
#include "matching/context_facts.hpp"
#include "mpi/datatypes/predefined.hpp"
#include "mpi/datatypes/typemap.hpp"
#include "util/error.hpp"

namespace isomer::mpi {
namespace {

// clang-format off
constexpr std::array<std::string_view, 18> sending_calls{
    "a send",
    "MPI_Send", "MPI_Rsend", "MPI_Ssend", "MPI_Bsend",
    "MPI_Isend", "MPI_Irsend", "MPI_Issend", "MPI_Ibsend",
    "MPI_Send_init", "MPI_Rsend_init", "MPI_Ssend_init", "MPI_Bsend_init", "MPI_Psend_init",
    "MPI_Sendrecv", "MPI_Sendrecv_replace", "MPI_Isendrecv", "MPI_Isendrecv_replace"};
// clang-format on

constexpr unsigned stamped_hash_bits = 51;

struct Stamp {
  std::uint64_t hash : stamped_hash_bits;
  std::uint64_t only_slot : 8;
  std::uint64_t call : 5;  // in `sending_calls`
};

constexpr std::uint64_t stamped_hash_mask = (std::uint64_t{1} << stamped_hash_bits) - 1;

std::uint64_t number_of_sending_call(std::string_view call) noexcept {
  const auto* const found = std::ranges::find(sending_calls, plain_form_of(call));
  return static_cast<std::uint64_t>(found - sending_calls.begin()) % sending_calls.size();
}

std::string describe_sent(Stamp stamp, std::size_t size) {
  const PredefinedType* const only = predefined_types[stamp.only_slot];
  if (only == nullptr) return fmt::format("{} bytes of several types", size);
  return fmt::format("{} of {}", size / only->size(), only->label());
}

}  // namespace

std::uint64_t stamp_of(MPI_Datatype type, std::size_t size, const char* function) {
  if (size == 0) return 0;
  const auto sent = fingerprint_of(*datatype_of(type).typemap().signature.of, size);
  if (!sent || sent->is_untyped) return 0;
  return std::bit_cast<std::uint64_t>(Stamp{sent->hash & stamped_hash_mask, sent->only_slot,
                                            number_of_sending_call(call_of(function)) & 31U});
}

void check_stamp(const device::Receive& receive, const Datatype& type,
                 const Communicator& communicator, const char* function, std::uintptr_t caller) {
  const device::Match& match = receive.match;
  if (match.size == 0 || receive.signature == 0 || type.size() == 0) return;
  const Signature& signature = *type.typemap().signature.of;
  if (signature.fingerprint.is_untyped) return;
  const auto stamp = std::bit_cast<Stamp>(receive.signature);
  const auto expected = fingerprint_of(signature, match.size);
  if (expected && (expected->hash & stamped_hash_mask) == stamp.hash) return;
  report(call_of(function),
         fmt::format("the types differ: rank {} sent {} by {} with tag {} on {}, but this call "
                     "receives {}{}",
                     communicator.process_of(match.source), describe_sent(stamp, match.size),
                     sending_calls[stamp.call % sending_calls.size()], match.tag,
                     facts_of_context(communicator.context(), 0).name, describe_type(type),
                     remark_on_call("called", caller != 0 ? caller : current_call().caller)));
  end_job(1);
}

std::string describe_type(const Datatype& type) {
  if (!type.name().empty()) return type.name();
  if (type.size() == 0) return "an empty type";
  const PredefinedType* const only =
      predefined_types[type.typemap().signature.of->fingerprint.only_slot];
  return "a derived type of " + (only != nullptr ? only->label() : "several types");
}

std::string describe_elements(MPI_Count count, const Datatype& type) {
  return fmt::format("{} of {} ({} bytes)", count, describe_type(type),
                     static_cast<std::size_t>(count) * type.size());
}

}  // namespace isomer::mpi
