#include "mpi/windows/repeated_puts.hpp"

#include "mpi/windows/transfer.hpp"

namespace isomer::mpi {

[[gnu::noinline]] void Precedent::send_without_shortcut(const void* data,
                                                        std::uint64_t displacement, int tag) const {
  if (size_ > notify::longest_rider) __builtin_unreachable();  // spares the copy its long cases
  window_->memory.notify(member_, device::Notice::from_program, tag,
                         {header_.place().region, displacement * unit_}, bytes_at(data, size_));
}

[[gnu::noinline]] void Precedent::repeat_in_general(const void* data, MPI_Aint displacement,
                                                    int tag) const {
  put_and_notify(*window_, {data, count_, type_}, {member_, displacement, count_, type_}, tag);
}

void Precedent::set(int count, MPI_Datatype type, std::size_t size) {
  if (is_like(count, type)) return;
  device::Window& memory = window_->memory;
  const device::Member& owner = memory.member(member_);
  if (near_ == nullptr) {
    shortcut_ = memory.context().carrier_on_node()->shortcut_to(memory.group().rank_of(member_));
    near_ = memory.neighbour(member_);
    unit_ = static_cast<std::uint64_t>(owner.unit);
    const symmetric::Place start{owner.region, 0};
    header_ = notify::NotificationHeader::of(
        memory.notification(device::Notice::from_program, 0, start), start);
  }
  type_ = type;
  count_ = count;
  size_ = size;
  shortcut_.set_message(rma::Topic::notification, sizeof header_ + size);
  displacement_count_ = (owner.size - size) / unit_ + 1;
}

void RepeatedPuts::remember(Window& window, int member, int count, MPI_Datatype type,
                            std::size_t size) {
  if (window.memory.control_of(member) == nullptr || progress_lock.is_shared()) return;
  if (precedents_.empty()) make_precedents(window);
  precedents_[static_cast<unsigned>(member) - first_member_].set(count, type, size);
}

void RepeatedPuts::make_precedents(Window& window) {
  const int first = device::first_on_node(window.memory.group());
  const auto count = static_cast<int>(window.memory.neighbours().size());
  precedents_.reserve(count);
  for (int member = first; member < first + count; ++member)
    precedents_.emplace_back(window, member);
  first_member_ = static_cast<unsigned>(first);
  member_count_ = static_cast<unsigned>(count);
}

}  // namespace isomer::mpi
