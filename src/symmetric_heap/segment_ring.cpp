#include "symmetric_heap/segment_ring.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <thread>
#include <vector>

#include "job/job.hpp"
#include "util/error.hpp"

namespace isomer {
namespace {

/// Comes with one rank's descriptors.
struct Parcel {
  std::int32_t owner;
  std::uint32_t positions;  // a bit for each
};

/// A ring most likely breaks because a rank has died. The launcher says so better, and then ends
/// this rank.
template <class Step>
auto with_neighbour(Step step) try {
  return step();
} catch (const Error& error) {
  if (errno == ECONNRESET || errno == ECONNREFUSED || errno == EPIPE) {
    std::this_thread::sleep_for(std::chrono::seconds(2));
  }
  fail("cannot share memory with the node's other ranks: {}", error.what());
}

}  // namespace

SegmentRing::SegmentRing() {
  if (job::local_ranks().size() > 1) listener_.emplace();
}

Invitation SegmentRing::invitation() const noexcept {
  return listener_ ? listener_->invitation() : Invitation{};
}

int SegmentRing::previous_rank() noexcept {
  const std::span<const int> ranks = job::local_ranks();
  const auto own = std::ranges::lower_bound(ranks, job::rank());
  return own == ranks.begin() ? ranks.back() : own[-1];
}

void SegmentRing::pass_round(const Invitation& of_previous, std::span<const Segment* const> own,
                             const Take& take) {
  if (!listener_) return;
  const auto previous = with_neighbour([&] { return UnixConnection(of_previous, job::rank()); });
  const UnixConnection next = listener_->accept();
  listener_.reset();

  Parcel parcel{job::rank(), 0};
  std::vector<int> numbers;
  for (std::size_t position = 0; position < own.size(); ++position) {
    if (own[position] == nullptr) continue;
    parcel.positions |= 1U << position;
    numbers.push_back(own[position]->descriptor());
  }
  with_neighbour([&] { next.send(bytes_of(parcel), numbers); });

  for (std::size_t left = job::local_ranks().size() - 1; left != 0; --left) {
    auto descriptors = with_neighbour([&] { return previous.receive(writable_bytes_of(parcel)); });
    numbers.clear();
    for (const Descriptor& descriptor : descriptors) numbers.push_back(descriptor.get());
    if (parcel.owner != next.caller())
      with_neighbour([&] { next.send(bytes_of(parcel), numbers); });
    for (Descriptor& descriptor : descriptors) {
      take(parcel.owner, std::countr_zero(parcel.positions), Segment(std::move(descriptor)));
      parcel.positions &= parcel.positions - 1;
    }
  }
}

}  // namespace isomer
