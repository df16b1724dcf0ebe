// A message with its own packed copy of the data, so that the program's buffer is free at once.
#pragma once

#include <cstddef>
#include <memory>

#include "mpi_device/operation.hpp"

namespace isomer::mpi {

class CopiedMessage {
 public:
  explicit CopiedMessage(const device::Outgoing& original)
      : bytes_(new std::byte[original.data.size]),
        message_{original.receiver,
                 original.envelope,
                 {bytes_.get(), original.data.size},
                 original.signature} {
    original.data.pack(0, {bytes_.get(), original.data.size});
  }

  const device::Outgoing& message() const noexcept { return message_; }

 private:
  std::unique_ptr<std::byte[]> bytes_;  // NOLINT(modernize-avoid-c-arrays): left uninitialized
  device::Outgoing message_;
};

}  // namespace isomer::mpi
