// Statuses in another MPI's layout. Each class is a temporary argument of a call. A null status is
// one that the program ignores.
#pragma once

#include <cstddef>
#include <cstring>
#include <limits>

#include "facts.hpp"
#include "mpi/requests/status.hpp"
#include "translation/arrays.hpp"

namespace isomer::translation {

/// Put where a call may write, to see afterwards whether it has.
constexpr int unwritten = std::numeric_limits<int>::min();
constexpr int unwritten_error = -1;  // with this, one instruction marks both fields

[[gnu::always_inline]] inline void mark_unwritten(MPI_Status& status) noexcept {
  status.MPI_TAG = unwritten;
  status.MPI_ERROR = unwritten_error;
}

/// The public fields are copied as they are: they may have no value, and the calls that take a
/// status only store or fetch them.
inline void copy_status(const TheirStatus& theirs, MPI_Status& ours) noexcept {
  ours.MPI_SOURCE = theirs.source;
  ours.MPI_TAG = theirs.tag;
  ours.MPI_ERROR = theirs.error;
  mpi::set_private_word(ours, theirs.private_word);
}

[[gnu::always_inline]] inline void copy_envelope(const MPI_Status& ours,
                                                 TheirStatus& theirs) noexcept {
  static_assert(offsetof(TheirStatus, tag) == offsetof(TheirStatus, source) + sizeof(int));
  std::memcpy(&theirs.source, &ours, 2 * sizeof(int));
  theirs.private_word = mpi::private_word(ours);
}

/// Translates what a call has written since `mark_unwritten`.
[[gnu::always_inline]] inline void give_status(const MPI_Status& ours,
                                               TheirStatus& theirs) noexcept {
  if (ours.MPI_ERROR != unwritten_error) [[unlikely]] {
    theirs.error = ours.MPI_ERROR == MPI_SUCCESS ? MPI_SUCCESS : their_error_code(ours.MPI_ERROR);
  }
  if (ours.MPI_TAG == unwritten) return;
  copy_envelope(ours, theirs);
  theirs.source = their_rank(ours.MPI_SOURCE);
  theirs.tag = their_tag(ours.MPI_TAG);
}

/// `ours` is a copy, so that the usual case need not keep its address in a register.
[[gnu::cold, gnu::noipa]] inline int give_unusual_status(int code, MPI_Status ours,
                                                         TheirStatus& theirs) noexcept {
  give_status(ours, theirs);
  return code;
}

/// Makes a call that writes one status. That of a message has no constant to translate, and its
/// MPI_ERROR is left alone. A temporary's destructor would cost each receive two more registers.
template <class Call>
[[gnu::always_inline]] inline int with_new_status(TheirStatus* theirs, Call call) {
  if (theirs == nullptr) return call(MPI_STATUS_IGNORE);
  MPI_Status ours;
  mark_unwritten(ours);
  const int code = call(&ours);
  constexpr std::uint64_t signs_of_source_and_tag = 0x8000'0000'8000'0000;
  if ((load_unaligned<std::uint64_t>(&ours) & signs_of_source_and_tag) != 0)
    return give_unusual_status(code, ours, *theirs);
  copy_envelope(ours, *theirs);
  return code;
}

// NOLINTBEGIN(google-explicit-constructor)

class Status {
 public:
  explicit Status(const TheirStatus* theirs) noexcept : is_null_(theirs == nullptr) {
    if (!is_null_) copy_status(*theirs, ours_);
  }
  Status(const Status&) = delete;

  operator MPI_Status*() noexcept { return is_null_ ? nullptr : &ours_; }

 private:
  MPI_Status ours_;
  bool is_null_;
};

// NOLINTEND(google-explicit-constructor)

class ChangedStatus : public Status {
 public:
  explicit ChangedStatus(TheirStatus* theirs) noexcept : Status(theirs), theirs_(theirs) {}
  ~ChangedStatus() {
    if (const MPI_Status* const ours = *this; ours != nullptr) {
      copy_envelope(*ours, *theirs_);
      theirs_->error = ours->MPI_ERROR;
    }
  }

 private:
  TheirStatus* theirs_;
};

class NewStatuses : public ArrayCopy<MPI_Status> {
 public:
  NewStatuses(TheirStatus* theirs, int count) : ArrayCopy(theirs, count), theirs_(theirs) {
    for (MPI_Status& each : all()) mark_unwritten(each);
  }
  ~NewStatuses() {
    for (TheirStatus* place = theirs_; const MPI_Status& each : all()) give_status(each, *place++);
  }

 private:
  TheirStatus* theirs_;
};

/// For a callback that fills a status.
template <class Fill>
int with_their_status(MPI_Status* status, Fill fill) {
  TheirStatus theirs{};
  give_status(*status, theirs);
  const int code = fill(&theirs);
  copy_status(theirs, *status);
  status->MPI_SOURCE = our_rank(theirs.source);
  status->MPI_TAG = our_tag(theirs.tag);
  status->MPI_ERROR = our_error_code(theirs.error);
  return code;
}

}  // namespace isomer::translation
