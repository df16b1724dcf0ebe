// Errors of files: their classes, their handlers, and how every rank of a collective call gets one.
#pragma once

#include <exception>
#include <optional>

#include "collectives/group.hpp"
#include "mpi/errors/handler.hpp"

namespace isomer::mpi {

/// Stands for MPI_FILE_NULL, whose handler new files get.
HandlerOwner& default_file();

/// One rank's share of the outcome of a collective call.
class Outcome {
 public:
  /// Errors go to the handler of `owner`. `path` outlives this.
  Outcome(const HandlerOwner& owner, const std::string& path, int rank) noexcept
      : owner_(owner), path_(path), rank_(rank) {}

  /// Keeps what `step` throws. It is passed over once one has failed.
  template <class Step>
  void attempt(Step step) {
    if (!has_failed()) attempt_anyway(step);
  }

  /// The first failure is the one that counts.
  template <class Step>
  void attempt_anyway(Step step) {
    try {
      step();
    } catch (const std::exception& error) {
      if (!has_failed()) keep(error);
    }
  }

  bool has_failed() const noexcept { return word_ != 0; }

  /// The greatest of all ranks' words tells of a failure, if any has one.
  std::int64_t word() const noexcept { return word_; }

  /// Fails with this rank's own failure, or else with the one that `greatest` tells of.
  void raise(std::int64_t greatest) const;

  /// Collective: does all that, and is a barrier.
  void agree(collectives::Group& group) const { agree_on(group, 0, ""); }

  /// It also fails unless all ranks give the same `value`, which is the argument `name`.
  void agree_on(collectives::Group& group, std::int64_t value, const char* name) const;

 private:
  void keep(const std::exception& error);

  const HandlerOwner& owner_;
  const std::string& path_;
  int rank_;
  std::int64_t word_ = 0;
  std::string text_;
};

}  // namespace isomer::mpi
