// `--adopt-parent`: the process that has started oshrun counts as the one rank of the first job.
// `job/own_launcher.hpp` is its side. It is no child, so its exit status is not known here.
#pragma once

#include <poll.h>
#include <sys/types.h>

#include "words.hpp"

namespace isomer::oshrun {

class Parent {
 public:
  /// Drops the descriptors that it has left open, so call it first of all.
  Parent();

  void tell(const Words& variables) const;

  /// It wakes a `poll` when the parent exits.
  static pollfd event() noexcept;
  bool has_exited() const;

  /// Once the reason has been printed, and as the launcher's last act.
  void terminate() const;

 private:
  pid_t process_;
};

}  // namespace isomer::oshrun
