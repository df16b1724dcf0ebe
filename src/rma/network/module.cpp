// The network on UCX: the request channel's link, further links for threads, and their watcher.
#include <algorithm>
#include <deque>
#include <mutex>
#include <optional>

#include "job/job.hpp"
#include "rma/message_carrier.hpp"
#include "rma/network/configuration.hpp"
#include "rma/network/network.hpp"
#include "rma/network/rdma_carrier.hpp"
#include "rma/network/watcher.hpp"
#include "rma/runtime.hpp"
#include "symmetric_heap/heap.hpp"

namespace isomer::rma {
namespace {

/// Each has a connection to every rank it talks to. Further contexts take turns at them.
constexpr std::size_t most_separate_links = 16;

/// A link that carries only its own contexts' requests and the answers to them.
struct SeparateLink {
  SeparateLink(const Ucx& ucx, int number)
      : link(ucx, number, lock,
             [this](int sender, Topic /*topic*/, ConstBytes message) {
               origin.take_answer(sender, message);
             }),
        origin(lock, link) {}

  BiasedLock lock;
  Link link;
  AccessOrigin origin;
};

class UcxNetwork final : public Network, Transport {
 public:
  UcxNetwork() : main_(ucx_, 0, progress_lock, deliver) { ucx_.publish(main_.worker().address()); }

  Transport& transport() noexcept override { return *this; }

  void start_serving() override {
    registrations_.emplace(ucx_);
    watcher_.emplace(ucx_.devices_signal()).watch(main_);
  }

  void leave() override {
    {
      const ProgressGuard guard;
      send_held(Leeway::none);
      for_each_link([](Link& link) { link.worker().expect_departures(); });
    }
    job::exchange("network.leave", {});  // meanwhile the watcher sends what is left
    watcher_.reset();
  }

  std::unique_ptr<Carrier> make_carrier(std::atomic<int>& outstanding, bool separate) override {
    SeparateLink* const own = separate ? next_separate_link() : nullptr;
    AccessOrigin& origin = own != nullptr ? own->origin : shared_origin();
    if (!ucx_.may_use_rdma()) return std::make_unique<MessageCarrier>(origin, outstanding);
    return std::make_unique<RdmaCarrier>(ucx_, *registrations_, own != nullptr ? own->link : main_,
                                         origin, outstanding);
  }

  bool uses_rdma() const override { return ucx_.may_use_rdma(); }

  void watch_symmetric_memory() override {
    if (!uses_rdma()) return;
    heap::allow_pinning({Stretch::size, std::bind_front(&Registrations::drop, &*registrations_),
                         std::bind_front(&Registrations::unless_pinned, &*registrations_)});
  }

  void forget_symmetric_memory() override { registrations_->clear(); }

 private:
  std::byte* try_reserve(int rank, Topic topic, std::size_t size) override {
    return main_.try_reserve(rank, topic, size);
  }

  void commit() override { main_.commit(); }

  bool try_lend(int rank, Topic topic, ConstBytes header, ConstBytes payload, int& loans) override {
    return main_.try_lend(rank, topic, header, payload, loans);
  }

  bool poll() override { return main_.poll(); }

  /// A wait names no context, so it sends what any of them holds.
  void send_held(Leeway leeway) override {
    main_.send_held(leeway);
    for (Link* const link : separate_links_) {
      if (!link->holds_messages()) continue;
      const BiasedLock::HelperGuard unless_in_use(link->lock());
      if (unless_in_use) link->send_held(Leeway::none);
    }
  }

  void ring_slow_peers() override {
    for_each_link([](Link& link) { link.ring_slow_peers(); });
  }

  /// Null if there is none, and `ulimit -l` has no room for one.
  SeparateLink* next_separate_link() {
    const std::lock_guard making(making_links_);
    if (separate_.size() < most_separate_links && ucx_.try_pin_worker()) {
      Link& link = separate_.emplace_back(ucx_, static_cast<int>(separate_.size()) + 1).link;
      watcher_->watch(link);
      const ProgressGuard guard;
      separate_links_.push_back(&link);
      return &separate_.back();
    }
    return separate_.empty() ? nullptr : &separate_[separate_carriers_++ % separate_.size()];
  }

  /// Under the progress lock.
  template <class Visit>
  void for_each_link(Visit visit) {
    visit(main_);
    for (Link* const link : separate_links_) {
      const BiasedLock::Guard own_guard(link->lock());
      visit(*link);
    }
  }

  Ucx ucx_;
  std::optional<Registrations> registrations_;
  Link main_;
  std::mutex making_links_;
  std::deque<SeparateLink> separate_;
  std::size_t separate_carriers_ = 0;
  std::vector<Link*> separate_links_;  // guarded by the progress lock, which is taken before theirs
  std::optional<Watcher> watcher_;
};

[[gnu::destructor]] void announce_unloading() { before_network_unloads(); }

}  // namespace

[[gnu::visibility("default")]] Network* isomer_make_network(const UcxLoading& loading) {
  if (loading.is_first_user) give_signals_back(loading.signal_stack);
  if (loading.has_put_hooks_off) allow_hooks_on_demand();
  return new UcxNetwork;
}

}  // namespace isomer::rma
