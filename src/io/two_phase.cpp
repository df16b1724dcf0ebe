#include "io/two_phase.hpp"

#include <algorithm>
#include <array>
#include <deque>

#include "collectives/blocking.hpp"
#include "io/coverage.hpp"

namespace isomer::io {
namespace {

using collectives::BlockingSchedule;
using layout::Buffer;
using layout::Run;

constexpr Offset nowhere = INT64_MAX;

/// From the first byte to past the last. That of nothing starts `nowhere` and ends at 0.
struct Span {
  bool meets(const Span& other) const noexcept { return start < other.end && other.start < end; }
  void widen(const Span& other) noexcept {
    *this = {std::min(start, other.start), std::max(end, other.end)};
  }

  Offset start = nowhere;
  Offset end = 0;
};

/// What each rank tells all at the start.
struct Claim {
  Span span;
  std::size_t buffers;
  std::size_t can_take_part;
};

/// What one rank has in one domain. Only `note` travels, and then the runs if there are any.
struct Parcel {
  struct {
    Span span;
    std::size_t size;
    std::size_t run_count;
  } note{};
  std::vector<Run> runs;
  ProcessId peer = 0;
  std::size_t position = 0;
  std::byte* image = nullptr;  // of the domain, if the aggregator's buffer is mapped here
  Offset domain = 0;
  Offset end_of_file = nowhere;  // if the aggregator has met it
};

bool are_interleaved(std::vector<Claim> claims) {
  std::ranges::sort(claims, {}, [](const Claim& claim) { return claim.span.start; });
  return std::ranges::adjacent_find(claims, [](const Claim& first, const Claim& next) {
           return next.span.start < first.span.end;
         }) != claims.end();
}

class Exchange {
 public:
  Exchange(PosixFile& file, collectives::Group& group, const Aggregation& aggregation,
           const Access& access, std::vector<Claim> claims, bool locks)
      : file_(file),
        group_(group),
        aggregation_(aggregation),
        access_(access),
        view_(*access.view),
        claims_(std::move(claims)),
        domain_size_(static_cast<Offset>(aggregation.domain_size())),
        turns_(std::ssize(aggregation.members())),
        locks_(locks) {
    for (const Claim& claim : claims_) whole_.widen(claim.span);
  }

  void run() {
    for (Offset next = whole_.start; next != nowhere; ++round_) {
      first_domain_ = next / domain_size_;
      next = access_.is_write() ? write_round() : read_round();
    }
    load_last_round();
  }

  std::size_t bytes_moved() const {
    if (failure_) std::rethrow_exception(failure_);
    return end_of_file_ != nowhere ? position_at(end_of_file_) - access_.position
                                   : access_.data.size;
  }

 private:
  Offset write_round() {
    BlockingSchedule sends(group_.name());
    const std::deque<Parcel> own = own_parcels();
    for (const Parcel& parcel : own) {
      // The note comes after the stores, so the aggregator sees those.
      if (parcel.image != nullptr) {
        layout::copy(view_.within(parcel.image, parcel.domain), parcel.position, access_.data,
                     parcel.position - access_.position, parcel.note.size);
      }
      announce(sends, parcel);
      if (parcel.image == nullptr && parcel.note.size != 0)
        sends.send(parcel.peer, own_bytes(sends, parcel));
    }
    BlockingSchedule receives(group_.name());
    const std::deque<Parcel> theirs = hear_from_members(receives);
    for (const Parcel& parcel : theirs) {
      if (!processes::is_local(parcel.peer))
        receives.receive(parcel.peer, in_own_buffer(receives, parcel));
    }
    receives.finish();
    sends.finish();
    const Offset next = agree_on_next_round();
    if (!theirs.empty()) attempt([&] { write_domain(theirs); });
    return next;
  }

  Offset read_round() {
    BlockingSchedule sends(group_.name());
    std::deque<Parcel> own = own_parcels();
    for (const Parcel& parcel : own) announce(sends, parcel);
    load_last_round();

    BlockingSchedule receives(group_.name());
    const std::deque<Parcel> theirs = hear_from_members(receives);
    Offset end_of_file = 0;  // so that nothing is taken from a read that has failed
    if (!theirs.empty()) attempt([&] { end_of_file = read_domain(theirs); });
    for (const Parcel& parcel : theirs) {
      sends.send(parcel.peer, Buffer::of(bytes_of(end_of_file)));
      if (!processes::is_local(parcel.peer))
        sends.send(parcel.peer, in_own_buffer(sends, parcel, end_of_file));
    }

    for (Parcel& parcel : own) {
      if (parcel.note.size == 0) continue;
      receives.receive(parcel.peer, Buffer::of(bytes_of(parcel.end_of_file)));
      if (parcel.image == nullptr)
        receives.receive(parcel.peer, own_bytes(receives, parcel), collectives::Fit::at_most);
    }
    receives.finish();
    sends.finish();
    unloaded_ = std::move(own);
    return agree_on_next_round();
  }

  // Every rank's part.

  /// The first of this rank's positions at or after `offset`.
  std::size_t position_at(Offset offset) const noexcept {
    return std::clamp(view_.bytes_before(offset), access_.position,
                      access_.position + access_.data.size);
  }

  Span span_of(Offset domain) const noexcept {
    return {domain * domain_size_, (domain + 1) * domain_size_};
  }

  std::byte* buffer_of(int member) const noexcept {
    std::byte* const arena = arena::base_of(group_.rank_of(member));
    if (arena == nullptr) return nullptr;
    return arena + claims_[member].buffers + round_ % 2 * aggregation_.domain_size();
  }

  /// One for each of the round's domains that our claim meets, though it may be empty.
  std::deque<Parcel> own_parcels() const {
    std::deque<Parcel> parcels;
    const Span& claim = claims_[group_.own_index()].span;
    for (Offset domain = std::max(first_domain_, claim.start / domain_size_);
         domain < first_domain_ + turns_ && span_of(domain).meets(claim); ++domain) {
      const int aggregator = aggregation_.members()[domain % turns_];
      Parcel& parcel = parcels.emplace_back();
      parcel.peer = group_.rank_of(aggregator);
      parcel.image = buffer_of(aggregator);
      parcel.domain = span_of(domain).start;
      parcel.position = position_at(parcel.domain);
      const std::size_t end = position_at(span_of(domain).end);
      if (end == parcel.position) continue;
      if (access_.is_write() || parcel.image == nullptr)
        view_.list_runs(parcel.position, end - parcel.position, parcel.runs);
      parcel.note = {{view_.offset_of(parcel.position), view_.offset_of(end - 1) + 1},
                     end - parcel.position,
                     parcel.runs.size()};
    }
    return parcels;
  }

  static void announce(BlockingSchedule& sends, const Parcel& parcel) {
    sends.send(parcel.peer, Buffer::of(bytes_of(parcel.note)));
    if (!parcel.runs.empty())
      sends.send(parcel.peer, Buffer::of(std::as_bytes(std::span(parcel.runs))));
  }

  Buffer own_bytes(BlockingSchedule& schedule, const Parcel& parcel) const {
    return schedule.slice(access_.data, parcel.position - access_.position, parcel.note.size);
  }

  /// The aggregators are reading the next round meanwhile.
  void load_last_round() {
    for (const Parcel& parcel : std::exchange(unloaded_, {})) {
      end_of_file_ = std::min(end_of_file_, parcel.end_of_file);
      const Offset end = std::min(parcel.note.span.end, parcel.end_of_file);
      if (parcel.image == nullptr || end <= parcel.note.span.start) continue;
      layout::copy(access_.data, parcel.position - access_.position,
                   view_.within(parcel.image, parcel.domain), parcel.position,
                   position_at(end) - parcel.position);
    }
  }

  /// Passes over what nobody wants, and stops once an aggregator has failed. It also tells that the
  /// buffers of the round before are free.
  Offset agree_on_next_round() {
    const Offset end = span_of(first_domain_ + turns_).start;
    if (end >= whole_.end) return nowhere;
    const std::size_t position = position_at(end);
    const bool has_more = position < access_.position + access_.data.size;
    Offset next = failure_ ? -1 : has_more ? view_.offset_of(position) : nowhere;
    collectives::allreduce(group_, &next, &next, 1,
                           layout::reduction_for<Offset>(layout::Operation::minimum));
    return next < 0 ? nowhere : next;
  }

  // An aggregator's.

  Span own_domain() const noexcept {
    const Offset ahead = (aggregation_.own_turn() - first_domain_ % turns_ + turns_) % turns_;
    return span_of(first_domain_ + ahead);
  }

  /// The parcels that are not empty. None for a rank that is no aggregator.
  std::deque<Parcel> hear_from_members(BlockingSchedule& receives) const {
    std::deque<Parcel> parcels;
    if (aggregation_.own_turn() < 0) return parcels;
    const Span domain = own_domain();
    for (int member = 0; member < group_.size(); ++member) {
      if (!claims_[member].span.meets(domain)) continue;
      Parcel& parcel = parcels.emplace_back();
      parcel.peer = group_.rank_of(member);
      receives.receive(parcel.peer, Buffer::of(bytes_of(parcel.note)));
    }
    receives.end_round();
    std::erase_if(parcels, [](const Parcel& parcel) { return parcel.note.size == 0; });
    for (Parcel& parcel : parcels) {
      parcel.runs.resize(parcel.note.run_count);
      if (!parcel.runs.empty())
        receives.receive(parcel.peer, Buffer::of(std::as_bytes(std::span(parcel.runs))));
    }
    receives.end_round();
    return parcels;
  }

  std::byte* own_image_of(Offset offset) const noexcept {
    return buffer_of(group_.own_index()) + (offset - own_domain().start);
  }

  /// A parcel's bytes that lie before `end`.
  Buffer in_own_buffer(BlockingSchedule& schedule, const Parcel& parcel,
                       Offset end = nowhere) const {
    layout::Joined joined;
    for (const Run& run : parcel.runs) {
      if (run.offset >= end) break;
      const auto room = static_cast<std::size_t>(end - run.offset);
      const auto stride = static_cast<std::size_t>(run.stride);
      const std::size_t blocks = run.count > 1 ? std::min(room / stride, run.count - 1) : 0;
      const std::size_t size = blocks * run.block + std::min(room - blocks * stride, run.block);
      joined.append(schedule.strided(own_image_of(run.offset), run.block, run.stride, size));
    }
    return schedule.keep(std::move(joined));
  }

  void write_domain(const std::deque<Parcel>& parcels) {
    const Span span = span_of_all(parcels);
    coverage_.reset(static_cast<std::size_t>(span.end - span.start));
    for (const Parcel& parcel : parcels) {
      for (Run run : parcel.runs) {
        for (run.offset -= span.start; run.count != 0; --run.count, run.offset += run.stride)
          coverage_.cover(static_cast<std::size_t>(run.offset), run.block);
      }
    }
    const std::optional lock = lock_if_needed(span);
    coverage_.for_each_stretch([&](std::size_t start, std::size_t size) {
      const Offset offset = span.start + static_cast<Offset>(start);
      file_.write(offset, {own_image_of(offset), size});
    });
  }

  /// Returns where the file ends, if that is too soon.
  Offset read_domain(const std::deque<Parcel>& parcels) {
    const Span span = span_of_all(parcels);
    const std::optional lock = lock_if_needed(span);
    const auto size = static_cast<std::size_t>(span.end - span.start);
    const std::size_t found = file_.read(span.start, {own_image_of(span.start), size});
    return found == size ? nowhere : span.start + static_cast<Offset>(found);
  }

  static Span span_of_all(const std::deque<Parcel>& parcels) noexcept {
    Span span;
    for (const Parcel& parcel : parcels) span.widen(parcel.note.span);
    return span;
  }

  std::optional<PosixFile::Lock> lock_if_needed(const Span& span) {
    if (!locks_) return std::nullopt;
    return std::optional<PosixFile::Lock>(std::in_place, file_, span.start, span.end - span.start,
                                          access_.is_write());
  }

  /// A rank that has failed goes on with the rounds, or others would wait for it.
  template <class Step>
  void attempt(Step step) {
    try {
      if (!failure_) step();
    } catch (const SystemError&) {
      failure_ = std::current_exception();
    }
  }

  PosixFile& file_;
  collectives::Group& group_;
  const Aggregation& aggregation_;
  const Access& access_;
  const View& view_;
  std::vector<Claim> claims_;
  Offset domain_size_;
  Offset turns_;
  bool locks_;
  Span whole_;
  std::size_t round_ = 0;
  Offset first_domain_ = 0;  // of this round
  std::deque<Parcel> unloaded_;
  Offset end_of_file_ = nowhere;
  Coverage coverage_;
  std::exception_ptr failure_;
};

}  // namespace

std::optional<std::size_t> try_transfer_together(PosixFile& file, collectives::Group& group,
                                                 const Aggregation& aggregation,
                                                 const Access& access, TwoPhase when, bool locks) {
  const auto& [direction, view, position, data] = access;
  const bool has_buffers = aggregation.own_turn() < 0 || aggregation.buffers() != 0;
  Claim own{{}, aggregation.buffers(), has_buffers && (data.size == 0 || view->is_ascending())};
  if (data.size != 0)
    own.span = {view->offset_of(position), view->offset_of(position + data.size - 1) + 1};
  std::vector<Claim> claims(static_cast<std::size_t>(group.size()));
  collectives::allgather(group, bytes_of(own), claims.data());
  if (!std::ranges::all_of(claims, &Claim::can_take_part) ||
      (when == TwoPhase::if_interleaved && !are_interleaved(claims))) {
    return std::nullopt;
  }
  Exchange exchange(file, group, aggregation, access, std::move(claims), locks);
  to_completion([&] { exchange.run(); });
  return exchange.bytes_moved();
}

}  // namespace isomer::io
