// Buffered sends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>

#include "mpi/communicators/communicator.hpp"
#include "mpi/point_to_point/copied_message.hpp"

namespace isomer::mpi {

/// The send of a buffered copy, for cancelling it. Null if the message has left at once.
using BufferedSend = std::shared_ptr<device::Send>;

/// An attached buffer is an allowance of bytes. The copies themselves lie on the heap, so the
/// allowance cannot fragment, and MPI_BUFFER_AUTOMATIC is merely an unlimited one.
class SendBuffer {
 public:
  SendBuffer(void* address, std::size_t size) noexcept : address_(address), size_(size) {}
  ~SendBuffer() { flush(); }
  SendBuffer(const SendBuffer&) = delete;
  SendBuffer& operator=(const SendBuffer&) = delete;

  void* address() const noexcept { return address_; }
  std::size_t size() const noexcept { return size_; }

  /// Never waits for a receive. Fails, with the handler of `communicator`, if there is no room.
  BufferedSend send(const Communicator& communicator, const device::Outgoing& message);

  /// A mark stands for the messages that have been buffered so far.
  std::uint64_t mark() const noexcept;
  bool is_flushed_to(std::uint64_t mark) noexcept;
  void flush();

 private:
  struct Held {
    explicit Held(const device::Outgoing& message)
        : copy(message), send(copy.message(), device::Mode::standard) {}

    CopiedMessage copy;
    device::Send send;
    std::uint64_t number = 0;
  };

  std::size_t room_for(std::size_t wanted) noexcept;
  void hear_from_receivers(std::size_t wanted);
  BufferedSend hold(const device::Outgoing& message);
  void sweep() noexcept;

  void* address_;
  std::size_t size_;

  // Guarded by the progress lock.
  std::list<std::shared_ptr<Held>> held_;
  std::size_t bytes_held_ = 0;
  std::size_t next_sweep_at_ = 0;
  std::uint64_t next_number_ = 0;
};

/// The buffer of MPI_Buffer_attach. Null while none is attached.
std::shared_ptr<SendBuffer>& process_send_buffer() noexcept;

/// Through the communicator's buffer if it has one, or else its session's, or else the process's.
BufferedSend send_buffered(Communicator& communicator, const device::Outgoing& message);

}  // namespace isomer::mpi
