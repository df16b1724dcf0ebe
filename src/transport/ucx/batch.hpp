// What crosses the network: numbered batches of active messages.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "transport/active_message.hpp"

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_DEFINED(start, size)
#endif

namespace isomer::transport {

struct BatchHeader {
  std::uint64_t password;  // the receiver's, which only its own job has been told
  ProcessName sender;
  std::uint32_t senders_endpoint;
  std::uint32_t number;  // counts from 0 between two endpoints
};

/// Comes before each message, which is padded to a multiple of 8 bytes unless it is the last.
struct RecordHeader {
  enum class Kind : std::uint16_t {
    message,
    greeting,  // the address to answer to, from an endpoint that has published none
    ping,
    pong,
    farewell,  // its sender may exit, until it sends a message again
    farewell_heard,
  };

  std::uint32_t size;
  Kind kind;
  std::uint16_t handler;
};

class Batch {
 public:
  /// With UCX's header it fills two of TCP's largest packets, and not a little more.
  static constexpr std::size_t capacity = max_network_payload + kibibyte;

  /// Room for a message, or null if the batch is too full.
  std::byte* try_append(RecordHeader record) noexcept {
    const std::size_t end = size_ + sizeof record + round_up(record.size, 8);
    if (end > capacity) return nullptr;
    std::byte* const message = bytes_.data() + size_ + sizeof record;
    std::memset(bytes_.data() + end - 8, 0, 8);  // the padding must not carry older messages
    std::memcpy(message - sizeof record, &record, sizeof record);
    size_ = end;
    return message;
  }

  /// Adds a last message, of which only `start` is copied. The rest is sent behind the batch.
  bool try_end_with(RecordHeader record, ConstBytes start) noexcept {
    if (size_ + sizeof record + start.size() > capacity) return false;
    std::memcpy(bytes_.data() + size_, &record, sizeof record);
    copy_bytes(bytes_.data() + size_ + sizeof record, start);
    size_ += sizeof record + start.size();
    return true;
  }

  ConstBytes seal(const BatchHeader& header) noexcept {
    std::memcpy(bytes_.data(), &header, sizeof header);
    // Memcheck would report the padding of structures, ours and the program's, at the socket.
    VALGRIND_MAKE_MEM_DEFINED(bytes_.data(), size_);
    return {bytes_.data(), size_};
  }

  void clear() noexcept { size_ = sizeof(BatchHeader); }

 private:
  std::size_t size_ = sizeof(BatchHeader);
  alignas(8) std::array<std::byte, capacity> bytes_;
};

/// Leaves the records. Gives nothing if the batch is not from this job.
inline std::optional<BatchHeader> take_batch_header(ConstBytes& batch, std::uint64_t password) {
  if (batch.size() < sizeof(BatchHeader)) return std::nullopt;
  const auto header = take_header<BatchHeader>(batch);
  if (header.password != password || header.senders_endpoint >= most_engines) return std::nullopt;
  // Handlers believe a rank on this node when it says where something lies in shared memory.
  if (const auto sender = processes::id_of(header.sender); sender && processes::is_local(*sender)) {
    fail("refused a batch in the name of rank {}, which is on this node", header.sender.rank);
  }
  return header;
}

/// Calls `visit(header, message)` for each of the records that follow a batch's header.
template <class Visit>
void for_each_record(ConstBytes records, Visit visit) {
  while (!records.empty()) {
    const auto record = take_header<RecordHeader>(records);
    if (record.size > records.size() || record.kind > RecordHeader::Kind::farewell_heard ||
        record.handler >= static_cast<unsigned>(HandlerId::count)) {
      fail("refused a malformed batch of messages");
    }
    visit(record, records.first(record.size));
    records = records.subspan(std::min(round_up(record.size, 8), records.size()));
  }
}

/// Puts one sender's batches back in order, which UCX does not promise to keep.
class BatchOrder {
 public:
  /// Calls `read(records)` for this batch and the early ones behind it, if its turn has come.
  template <class Read>
  void arrive(std::uint32_t number, ConstBytes records, Read read) {
    if (number != next_) {
      early_.try_emplace(number, records.begin(), records.end());
      return;
    }
    ++next_;
    read(records);
    while (const auto batch = early_.extract(next_)) {
      ++next_;
      read(ConstBytes(batch.mapped()));
    }
  }

 private:
  std::uint32_t next_ = 0;
  std::map<std::uint32_t, std::vector<std::byte>> early_;
};

}  // namespace isomer::transport
