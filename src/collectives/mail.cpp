#include "collectives/mail.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "checks/collectives.hpp"
#include "progress/wait.hpp"
#include "rma/one_sided.hpp"
#include "transport/active_message.hpp"
#include "transport/endpoint.hpp"
#include "util/recycling.hpp"

namespace isomer::collectives {
namespace {

struct Envelope {
  GroupName group;
  std::uint64_t holds_offer;  // or else the data itself
};

struct Route {
  GroupName group;
  int sender;

  auto operator<=>(const Route&) const = default;
};

struct Expected {
  Mail* mail;
  Bytes into;
};

/// A rank that only ever sends, as in a run of gathers, waits for its receivers after this much.
constexpr std::size_t most_bytes_ahead = 4 * mebibyte;

struct PostOffice {
  Recycling<std::map<Route, Expected>> expected;
  std::multimap<Route, std::vector<std::byte>> early;  // equal routes stay in order
  std::size_t bytes_ahead = 0;
};

/// Guarded by the progress lock. Never destroyed by `exit`, during which peers are still served.
PostOffice& post_office() {
  static auto* const office = new PostOffice;
  return *office;
}

}  // namespace

void Mail::send(int rank, ConstBytes data) {
  const ProgressGuard guard;
  std::size_t& bytes_ahead = post_office().bytes_ahead;
  if (!waits_for_receivers_) waits_for_receivers_ = bytes_ahead > most_bytes_ahead;
  if (*waits_for_receivers_) bytes_ahead = 0;

  if (data.size() <= transport::max_payload && !*waits_for_receivers_) {
    if (statistics::is_on()) statistics::count(rma::message_path(rank), data.size());
    bytes_ahead += transport::max_header + data.size();
    return transport::post({rank}, transport::HandlerId::collective, bytes_of(Envelope{group_, 0}),
                           data);
  }
  ++started_;
  only_puller_ = offers_++ == 0 ? std::optional(rank) : std::nullopt;
  const rma::ReadyToSend offer = rma::offer(rank, layout::Buffer::of(data), true, finished_);
  transport::post({rank}, transport::HandlerId::collective, bytes_of(Envelope{group_, 1}),
                  bytes_of(offer));
}

void Mail::receive(int rank, Bytes into) {
  const ProgressGuard guard;
  transport::Dispatcher& dispatcher = transport::main_endpoint->dispatcher();
  if (!dispatcher.handler(transport::HandlerId::collective))
    dispatcher.set_handler(transport::HandlerId::collective, handle);
  ++started_;
  PostOffice& office = post_office();
  const Route route{group_, rank};
  const auto letter = office.early.lower_bound(route);
  if (letter == office.early.end() || letter->first != route) {
    office.expected.find_or_add(route) = {this, into};
  } else {
    accept(rank, office.early.extract(letter).mapped(), into);
  }
}

void Mail::wait() {
  wait_until([&] { return finished_.has_reached(started_); },
             [this](Awaited& awaited) { describe(awaited); });
  if (complaint_.empty()) return;
  checks::await_verdict();
  if (sizes_ == Sizes::all_alike) throw Error(complaint_);
  throw Truncation(complaint_);
}

void Mail::forget_all() { post_office() = {}; }

void Mail::describe(Awaited& awaited) const {
  awaited.what = "a collective on " + group_.label();
  const ProgressGuard guard;
  for (const auto& [route, receive] : post_office().expected) {
    if (receive.mail == this) awaited.ranks.push_back(route.sender);
  }
  // With nothing left to receive, either a pull is under way or that rank has yet to begin its own.
  if (awaited.ranks.empty() && only_puller_) awaited.ranks = {*only_puller_};
}

void Mail::handle(transport::Address from, ConstBytes message) {
  const ProcessId sender = from.process;
  PostOffice& office = post_office();
  ConstBytes rest = message;
  const Route route{transport::take_header<Envelope>(rest).group, sender};
  if (const auto entry = office.expected.find(route); entry != office.expected.end()) {
    const Expected receive = office.expected.remove(entry);
    receive.mail->accept(sender, message, receive.into);
  } else {
    office.early.emplace(route, std::vector(message.begin(), message.end()));
  }
}

void Mail::accept(int sender, ConstBytes message, Bytes into) {
  const bool holds_offer = transport::take_header<Envelope>(message).holds_offer != 0;
  const auto offer =
      holds_offer ? transport::take_header<rma::ReadyToSend>(message) : rma::ReadyToSend{};
  const std::size_t size = holds_offer ? offer.size : message.size();
  if (sizes_ == Sizes::all_alike && size != into.size()) {
    complaint_ =
        fmt::format("this rank is in a collective on {} bytes, but rank {} is in one on {} bytes",
                    into.size(), sender, size);
  } else if (size > into.size()) {
    complaint_ =
        fmt::format("rank {} sent {} bytes where this rank expects {}", sender, size, into.size());
  }
  if (holds_offer) return rma::pull(sender, offer, layout::Buffer::of(into), finished_);
  transport::read_written(layout::Buffer::of(into), 0, message.first(std::min(size, into.size())));
  finished_.increment();
}

}  // namespace isomer::collectives
