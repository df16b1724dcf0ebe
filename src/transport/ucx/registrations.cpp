#include "transport/ucx/registrations.hpp"

#include <algorithm>

#include "progress/wait.hpp"
#include "transport/active_message.hpp"
#include "transport/endpoint.hpp"

namespace isomer::transport {
namespace {

/// It is a request if the chunk is the receiver's. Otherwise the packed key follows, unless the
/// address is 0.
struct KeyMessage {
  Chunk chunk;
  std::uint64_t address;
};

bool is_valid(const RemoteKey* key) noexcept {
  return key != nullptr && key->edition.load(std::memory_order_acquire) % 2 == 1;
}

}  // namespace

Registrations::Registrations(Ucx& ucx) : ucx_(ucx) {
  const ProgressGuard guard;
  set_handler(HandlerId::rdma_key,
              [this](Address sender, ConstBytes message) { handle(sender.process, message); });
}

Registrations::~Registrations() { clear(); }

const RemoteKey& Registrations::key_for(ProcessId owner, symmetric::Place place) {
  const Chunk chunk = Chunk::around(place, owner);
  const RemoteKey* key = find(chunk);
  if (is_valid(key)) return *key;
  {
    const ProgressGuard guard;
    if (!is_valid(find(chunk)) && asked_for_.insert(chunk).second) {
      post({owner}, HandlerId::rdma_key, bytes_of(KeyMessage{chunk, 0}));
    }
  }
  wait_until([&] { return is_valid(key = find(chunk)); });
  return *key;
}

void Registrations::drop(OffsetRange of_heap) {
  const auto is_dropped = [&](const Chunk& chunk) {
    return chunk.region == 0 && chunk.offset >= of_heap.start && chunk.offset < of_heap.end;
  };
  const ProgressGuard guard;
  for (RemoteKey& key : keys_) {
    if (is_valid(&key) && is_dropped(key.chunk)) ++key.edition;
  }
  std::erase_if(own_, [&](const auto& entry) {
    if (is_dropped(entry.first)) unregister(entry.second);
    return is_dropped(entry.first);
  });
}

void Registrations::unless_pinned(std::size_t offset, const std::function<void()>& act) const {
  const ProgressGuard guard;
  if (!own_.contains(Chunk::around({0, offset}, processes::self()))) act();
}

void Registrations::clear() {
  const ProgressGuard guard;
  for (Bucket& bucket : buckets_) bucket = nullptr;
  keys_.clear();
  asked_for_.clear();
  for (const auto& [chunk, registration] : own_) unregister(registration);
  own_.clear();
}

Registrations::Bucket& Registrations::bucket_of(const Chunk& chunk) noexcept {
  const std::size_t hash = static_cast<std::size_t>(chunk.owner.rank) * 61 + chunk.region * 31 +
                           chunk.offset / Chunk::size;
  return buckets_[hash % buckets_.size()];
}

RemoteKey* Registrations::find(const Chunk& chunk) noexcept {
  // Acquire: a key is linked to those behind it before it is put at the front.
  RemoteKey* key = bucket_of(chunk).load(std::memory_order_acquire);
  while (key != nullptr && key->chunk != chunk) key = key->next;
  return key;
}

void Registrations::handle(ProcessId sender, ConstBytes message) {
  const auto [chunk, address] = take_header<KeyMessage>(message);
  if (chunk.owner == processes::name_of(processes::self())) return send_key(sender, chunk);
  if (asked_for_.erase(chunk) == 0)
    fail("refused a key from rank {} that was not asked for", sender);
  RemoteKey* key = find(chunk);
  if (key == nullptr) {
    Bucket& bucket = bucket_of(chunk);
    key = &keys_.emplace_back();
    key->chunk = chunk;
    key->next = bucket.load();
    bucket.store(key, std::memory_order_release);  // pairs with `find`
  }
  key->address = address;
  key->packed.assign(message.begin(), message.end());
  key->edition.fetch_add(1, std::memory_order_release);
}

/// Null if the chunk lies in no segment, or the card cannot take it.
const Registrations::Registration* Registrations::try_register(ProcessId asker,
                                                               const Chunk& chunk) {
  if (const auto known = own_.find(chunk); known != own_.end()) return &known->second;
  const symmetric::Region region = symmetric::region(chunk.region);
  if (chunk.offset >= region.bytes.size() || chunk.offset % Chunk::size != 0) {
    fail("refused an access from rank {} outside symmetric memory: at {} in region {}", asker,
         chunk.offset, chunk.region);
  }
  const std::size_t size = std::min(region.bytes.size() - chunk.offset, Chunk::size);
  if (region.segment == nullptr || !ucx_.try_pin(size)) return nullptr;
  try {
    Registration made{region.segment->map_part(chunk.offset, size)};
    ucp_mem_map_params_t range{};
    range.field_mask = UCP_MEM_MAP_PARAM_FIELD_ADDRESS | UCP_MEM_MAP_PARAM_FIELD_LENGTH;
    range.address = made.pages.start();
    range.length = size;
    const UcxMayFail with_messages_to_fall_back_on;
    check_ucx(ucp_mem_map(ucx_.context(), &range, &made.memory), "register memory");
    return &own_.emplace(chunk, std::move(made)).first->second;
  } catch (const Error&) {
    ucx_.unpin(size);
    return nullptr;
  }
}

void Registrations::unregister(const Registration& registration) noexcept {
  ucp_mem_unmap(ucx_.context(), registration.memory);
  ucx_.unpin(registration.pages.size());
}

void Registrations::send_key(ProcessId asker, const Chunk& chunk) {
  const Registration* const own = try_register(asker, chunk);
  if (own == nullptr) return post({asker}, HandlerId::rdma_key, bytes_of(KeyMessage{chunk, 0}));
  void* packed = nullptr;
  std::size_t size = 0;
  check_ucx(ucp_rkey_pack(ucx_.context(), own->memory, &packed, &size), "pack a memory key");
  post({asker}, HandlerId::rdma_key, bytes_of(KeyMessage{chunk, address_of(own->pages.start())}),
       bytes_at(packed, size));
  ucp_rkey_buffer_release(packed);
}

}  // namespace isomer::transport
