// A session: one user's own start of MPI, which no other rank need take part in.
#pragma once

#include <mpi.h>

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "job/rank_list.hpp"
#include "mpi/errors/handler.hpp"

namespace isomer::mpi {

class SendBuffer;

class Session final : public HandlerOwner {
 public:
  using Handle = MPI_Session;
  static constexpr Kind kind = Kind::session;

  struct ProcessSet {
    std::string name;
    RankList processes;
  };

  Session();

  Handle handle() const noexcept { return static_cast<Handle>(untyped_handle()); }

  /// Those that hold this process. The launcher may add some, but each keeps its place.
  std::vector<ProcessSet> process_sets();
  std::optional<RankList> find_process_set(std::string_view name);

  /// For buffered sends on the communicators that derive from it. Null while none is attached.
  std::shared_ptr<SendBuffer>& send_buffer() noexcept { return send_buffer_; }

 private:
  std::mutex sets_mutex_;
  std::vector<ProcessSet> sets_;
  std::shared_ptr<SendBuffer> send_buffer_;
};

Session& session_of(MPI_Session handle);

}  // namespace isomer::mpi
