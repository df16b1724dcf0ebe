// What a job's ranks have told the launcher, and which have exited. Any thread may use it.
#pragma once

#include <mutex>
#include <vector>

namespace isomer::oshrun {

enum class Standing { never_joined, joined, left };

class Roster {
 public:
  explicit Roster(int ranks) : standings_(ranks, Standing::never_joined), has_exited_(ranks) {}

  void set_standing(int rank, Standing standing);
  Standing standing(int rank) const;
  int never_joined() const;

  void note_exit(int rank);
  bool has_exited(int rank) const;

  /// Whether some ranks wait for all the others, as they do while they initialize the library.
  void set_meeting(bool is_meeting);
  bool is_meeting() const;

 private:
  mutable std::mutex mutex_;
  std::vector<Standing> standings_;
  std::vector<bool> has_exited_;
  bool is_meeting_ = false;
};

}  // namespace isomer::oshrun
