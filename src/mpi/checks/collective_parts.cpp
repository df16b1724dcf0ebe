#include "mpi/checks/collective_parts.hpp"

#include "checks/collectives.hpp"
#include "diagnostics/call_site.hpp"
#include "mpi/checks/message_types.hpp"
#include "mpi/datatypes/typemap.hpp"

namespace isomer::mpi {

void PartList::add(int peer, bool is_sender, const Elements& part) {
  if (peer == MPI_PROC_NULL) return;
  const std::uint64_t turn = peers_ == Peers::may_repeat ? turns_[{peer, is_sender}]++ : 0;
  if (part.count == 0) return;  // its type may be null
  const Datatype& type = datatype_of(part.type);
  const std::size_t size = static_cast<std::size_t>(part.count) * type.size();
  if (size == 0) return;
  const auto print = fingerprint_of(*type.typemap().signature.of, size);
  const bool is_typed = print && !print->is_untyped;
  ends_.push_back(
      {{comm_.process_of(peer), is_sender, is_typed, turn, size, print ? print->hash : 0},
       describe_elements(part.count, type)});
}

void PartList::submit() {
  const collectives::Group& group = comm_.group();
  if (group.has_guests() || processes::has_guests(comm_.remote_ranks())) return;  // as `announce`
  const collectives::Envelope& name = group.name();
  const std::string collective = current_call().name + " on " + facts_of_context(name.context).name;
  for (checks::PartEnd& end : ends_) end.collective = collective;
  checks::submit_parts({checks::Face::mpi, name.context, name.tag, group.announcements()}, ends_);
}

}  // namespace isomer::mpi
