#include "shmem/notification.hpp"

#include <utility>

#include "checks/enabled.hpp"
#include "job/job.hpp"
#include "notify/queue.hpp"
#include "progress/wait.hpp"
#include "rma/delayed.hpp"
#include "rma/one_sided.hpp"
#include "shmem/context.hpp"
#include "shmem/library.hpp"
#include "util/error.hpp"

namespace isomer::shmem {
namespace {

static_assert(SHMEMX_ANY_PE == matching::any_source && SHMEMX_ANY_TAG == matching::any_tag);

notify::NotificationQueue* notifications = nullptr;

notify::Notification notification_with(int tag) {
  if (tag < 0) fail("tag {} is negative", tag);
  return {queue_number, {0, job::rank(), tag}};
}

matching::Key checked_pattern(int pe, int tag) {
  require_initialized();
  if (pe != SHMEMX_ANY_PE) symmetric::check_rank(pe);
  if (tag < 0 && tag != SHMEMX_ANY_TAG) fail("tag {} is negative and is not SHMEMX_ANY_TAG", tag);
  return {0, pe, tag};
}

void describe(matching::Label label, shmemx_notification_t* into) noexcept {
  if (into != nullptr) *into = {label.source, label.tag};
}

[[gnu::cold]] bool try_delay_notified_put(void* dest, ConstBytes data, int pe, int tag) {
  symmetric::check_rank(pe);
  if (!data.empty()) symmetric::locate(dest, data.size(), pe, symmetric::Access::write);
  const auto later = [=](ConstBytes copy) {
    put_and_notify(dest, copy.data(), copy.size(), pe, tag);
  };
  return rma::try_delay_write(default_context, processes::of_rank(pe), data, later,
                              strict::Order::kept);
}

}  // namespace

void open_notification_queue() {
  const ProgressGuard guard;
  notifications = new notify::NotificationQueue(queue_number);
}

void close_notification_queue() {
  const ProgressGuard guard;
  if (checks::enabled) notifications->warn_of_unmatched();
  delete std::exchange(notifications, nullptr);
}

void put_and_notify(void* dest, const void* source, std::size_t size, int pe, int tag) {
  const notify::Notification notification = notification_with(tag);
  if (strict::delays() && try_delay_notified_put(dest, bytes_at(source, size), pe, tag)) return;
  if (size == 0 || size > notify::longest_immediate) {
    rma::put(default_context, dest, source, size, pe, rma::Reuse::on_return, rma::Next::signal);
    return notify::send(default_context, pe, notification);
  }
  const symmetric::Place place = symmetric::locate(dest, size, pe, symmetric::Access::write);
  rma::count_access(statistics::Kind::put, pe, size, rma::message_path(pe));
  notify::send(default_context, pe, notification, place, bytes_at(source, size));
}

void get_and_notify(void* dest, const void* source, std::size_t size, int pe, int tag) {
  const notify::Notification notification = notification_with(tag);
  rma::get(default_context, dest, source, size, pe,
           strict::enabled ? rma::Ready::on_return : rma::Ready::after_quiet, rma::Next::signal);
  if (strict::enabled)
    strict::make_way(&default_context, processes::of_rank(pe), strict::Order::kept);
  notify::send(default_context, pe, notification);
  default_context.complete(rma::only(processes::of_rank(pe)), rma::Depth::fetched_values);
}

void wait_for_notifications(int pe, int tag, std::size_t count, shmemx_notification_t* last) {
  CountingCallback matched;
  notify::Expectation expectation;
  expectation.key = checked_pattern(pe, tag);
  expectation.last = expectation.key.label();
  expectation.missing = count;
  expectation.done = &matched;
  {
    const ProgressGuard guard;
    notifications->expect(expectation);
  }
  wait_until([&] { return matched.has_reached(1); },
             [&](Awaited& awaited) { expectation.describe(pe, awaited); });
  describe(expectation.last, last);
}

bool test_for_notification(int pe, int tag, shmemx_notification_t* taken) {
  const matching::Key pattern = checked_pattern(pe, tag);
  const auto try_take = [&] {
    const ProgressGuard guard;
    matching::Key key{};
    if (!notifications->try_take(pattern, key)) return false;
    describe(key.label(), taken);
    return true;
  };
  send_held_messages();
  if (try_take()) return true;
  poll_once();
  return try_take();
}

}  // namespace isomer::shmem
