// Partitioned transfers: a sender puts each partition into the receiver's buffer, and follows it
// with a notice. They use no matching queue, so no other receive or probe sees them.
//
//     sender                              receiver
//     pairs them    <-- invitation ---    once: where its buffer lies
//     in init order
//                   <-- clearance ----    at each start: the buffer may be written
//     marks some    --- put, notice -->   counts the bytes that each of its partitions lacks
//
// Partitions that were marked before the clearance leave from its handler. That cannot wait for
// room as a put may, so it offers the long runs of them, and the receiver pulls those.
#pragma once

#include <cstdint>

#include "matching/key.hpp"
#include "symmetric_heap/address.hpp"
#include "transport/active_message.hpp"

namespace isomer::device::partitioned {

/// It starts every message. The last three are `Notice`s.
enum class Kind : std::uint64_t {
  invitation,
  clearance,
  put,      // the bytes are in place
  carried,  // they follow
  offered,  // the announcement of their offer follows
};

/// The last three say how a contiguous buffer can be reached. Where none serves, notices carry the
/// data, and the receiver unpacks it.
struct Invitation {
  Kind kind = Kind::invitation;
  std::uint64_t number = 0;  // by which later messages name the receive; none is used twice
  matching::ContextId context = 0;
  std::uint64_t size = 0;
  std::int32_t tag = 0;
  std::uint16_t is_shared = 0;
  std::uint16_t region = 0;   // 0 unless it is exposed
  symmetric::Place shared{};  // what `find_shared` gave, if it `is_shared`
  std::uint64_t address = 0;  // in the receiver's process, for its own node
};

struct Clearance {
  Kind kind;
  std::uint64_t number;
};

/// Threads send by different endpoints, so any notice may come first, and each describes the send.
struct Notice {
  Kind kind;
  std::uint64_t number;
  std::uint64_t position;
  std::uint64_t size;
  std::uint32_t partitions_ended;  // of the sender's, by these bytes
  std::uint32_t all_partitions;
  std::uint64_t whole_size;
  std::uint64_t signature;
};

static_assert(sizeof(Invitation) <= transport::max_header &&
              sizeof(Notice) <= transport::max_header);

/// For the device, under the progress lock.
void start();
void stop();

}  // namespace isomer::device::partitioned
