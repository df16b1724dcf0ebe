// Taking apart a message of the request channel.
#pragma once

#include "util/bytes.hpp"
#include "util/error.hpp"

namespace isomer::rma {

/// Removes a `Header` from the front of `message`, which leaves the payload.
template <class Header>
Header take_header(ConstBytes& message) {
  if (message.size() < sizeof(Header)) fail("refused a message of only {} bytes", message.size());
  const auto header = load_unaligned<Header>(message.data());
  message = message.subspan(sizeof(Header));
  return header;
}

}  // namespace isomer::rma
