#include "rma/network/registrations.hpp"

#include <algorithm>

#include "job/job.hpp"
#include "progress/wait.hpp"
#include "rma/channel.hpp"
#include "rma/message.hpp"

namespace isomer::rma {
namespace {

/// It is a request if the stretch is the receiver's. Otherwise the packed key follows, unless the
/// address is 0.
struct KeyMessage {
  Stretch stretch;
  std::uint64_t address;
};

Registrations* the_registrations = nullptr;

bool is_valid(const RemoteKey* key) noexcept {
  return key != nullptr && key->edition.load(std::memory_order_acquire) % 2 == 1;
}

}  // namespace

Registrations::Registrations(Ucx& ucx) : ucx_(ucx) {
  const ProgressGuard guard;
  the_registrations = this;
  set_handler(Topic::keys,
              [](int sender, ConstBytes message) { the_registrations->handle(sender, message); });
}

Registrations::~Registrations() { clear(); }

const RemoteKey& Registrations::key_for(const Stretch& stretch) {
  const RemoteKey* key = find(stretch);
  if (is_valid(key)) return *key;
  {
    const ProgressGuard guard;
    if (!is_valid(find(stretch)) && asked_for_.insert(stretch).second) {
      send(stretch.rank, Topic::keys, bytes_of(KeyMessage{stretch, 0}));
    }
  }
  wait_until([&] { return is_valid(key = find(stretch)); });
  return *key;
}

void Registrations::drop(OffsetRange of_heap) {
  const auto is_dropped = [&](const Stretch& stretch) {
    return stretch.region == 0 && stretch.offset >= of_heap.start && stretch.offset < of_heap.end;
  };
  const ProgressGuard guard;
  for (RemoteKey& key : keys_) {
    if (is_valid(&key) && is_dropped(key.stretch)) ++key.edition;
  }
  std::erase_if(own_, [&](const auto& entry) {
    if (is_dropped(entry.first)) unregister(entry.second);
    return is_dropped(entry.first);
  });
}

void Registrations::unless_pinned(std::size_t offset, const std::function<void()>& act) const {
  const ProgressGuard guard;
  if (!own_.contains(Stretch::around({0, offset}, job::rank()))) act();
}

void Registrations::clear() {
  const ProgressGuard guard;
  for (Bucket& bucket : buckets_) bucket = nullptr;
  keys_.clear();
  asked_for_.clear();
  for (const auto& [stretch, registration] : own_) unregister(registration);
  own_.clear();
}

Registrations::Bucket& Registrations::bucket_of(const Stretch& stretch) noexcept {
  const std::size_t hash = static_cast<std::size_t>(stretch.rank) * 61 + stretch.region * 31 +
                           stretch.offset / Stretch::size;
  return buckets_[hash % buckets_.size()];
}

RemoteKey* Registrations::find(const Stretch& stretch) noexcept {
  // Acquire: a key is linked to those behind it before it is put at the front.
  RemoteKey* key = bucket_of(stretch).load(std::memory_order_acquire);
  while (key != nullptr && key->stretch != stretch) key = key->next;
  return key;
}

void Registrations::handle(int sender, ConstBytes message) {
  const auto [stretch, address] = take_header<KeyMessage>(message);
  if (stretch.rank == job::rank()) return send_key(sender, stretch);
  if (asked_for_.erase(stretch) == 0)
    fail("refused a key from rank {} that was not asked for", sender);
  RemoteKey* key = find(stretch);
  if (key == nullptr) {
    Bucket& bucket = bucket_of(stretch);
    key = &keys_.emplace_back();
    key->stretch = stretch;
    key->next = bucket.load();
    bucket.store(key, std::memory_order_release);  // pairs with `find`
  }
  key->address = address;
  key->packed.assign(message.begin(), message.end());
  key->edition.fetch_add(1, std::memory_order_release);
}

/// Null if the stretch lies in no segment, or the card cannot take it.
const Registrations::Registration* Registrations::try_register(int asker, const Stretch& stretch) {
  if (const auto known = own_.find(stretch); known != own_.end()) return &known->second;
  const symmetric::Region region = symmetric::region(stretch.region);
  if (stretch.offset >= region.bytes.size() || stretch.offset % Stretch::size != 0) {
    fail("refused an access from rank {} outside symmetric memory: at {} in region {}", asker,
         stretch.offset, stretch.region);
  }
  const std::size_t size = std::min(region.bytes.size() - stretch.offset, Stretch::size);
  if (region.segment == nullptr || !ucx_.try_pin(size)) return nullptr;
  try {
    Registration made{region.segment->map_part(stretch.offset, size)};
    ucp_mem_map_params_t range{};
    range.field_mask = UCP_MEM_MAP_PARAM_FIELD_ADDRESS | UCP_MEM_MAP_PARAM_FIELD_LENGTH;
    range.address = made.pages.start();
    range.length = size;
    const UcxMayFail with_messages_to_fall_back_on;
    check_ucx(ucp_mem_map(ucx_.context(), &range, &made.memory), "register memory");
    return &own_.emplace(stretch, std::move(made)).first->second;
  } catch (const Error&) {
    ucx_.unpin(size);
    return nullptr;
  }
}

void Registrations::unregister(const Registration& registration) noexcept {
  ucp_mem_unmap(ucx_.context(), registration.memory);
  ucx_.unpin(registration.pages.size());
}

void Registrations::send_key(int asker, const Stretch& stretch) {
  const Registration* const own = try_register(asker, stretch);
  if (own == nullptr) return send(asker, Topic::keys, bytes_of(KeyMessage{stretch, 0}));
  void* packed = nullptr;
  std::size_t size = 0;
  check_ucx(ucp_rkey_pack(ucx_.context(), own->memory, &packed, &size), "pack a memory key");
  send(asker, Topic::keys, bytes_of(KeyMessage{stretch, address_of(own->pages.start())}),
       bytes_at(packed, size));
  ucp_rkey_buffer_release(packed);
}

}  // namespace isomer::rma
