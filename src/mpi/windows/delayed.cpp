#include "mpi/windows/delayed.hpp"

#include <array>
#include <utility>
#include <vector>

#include "diagnostics/call_site.hpp"
#include "layout/checksum.hpp"
#include "rma/source_watch.hpp"
#include "strict/delays.hpp"
#include "strict/poison.hpp"

namespace isomer::mpi {
namespace {

/// A late read of a changed source would only give a wrong answer, and this says why.
std::function<void()> check_of_source(const Access& access) {
  return [checksum = layout::Checksum(access.source.buffer), call = current_call(),
          rank = access.target.member] {
    const std::string whose = fmt::format("{} to the window's rank {}", call.name, rank);
    if (const auto complaint = rma::complaint_about(checksum, whose, call.caller))
      die(current_call().name, *complaint);
  };
}

}  // namespace

bool try_delay(Window& window, const Access& access,
               std::function<void(const layout::Buffer& source)> carry_out) {
  const layout::Buffer& source = access.source.buffer;
  const layout::Buffer& result = access.result.buffer;
  const bool is_notified = access.kind == Access::Kind::notified;
  // A request's completion must follow its access, and so both keep their order.
  const bool is_free =
      access.kind == Access::Kind::transfer && (access.form == Form::plain || result.size == 0);
  strict::Delayed operation{.target = window.memory.process_of(access.target.member),
                            .order = is_free ? strict::Order::none : strict::Order::kept,
                            .has_deadline = is_notified,
                            .fetches = result.size != 0,
                            .copied = source.size};
  if (access.target.size != 0) window.memory.locate(access.target);
  if (!strict::has_room(&window.memory, operation.target, operation.order, source.size))
    return false;

  std::vector<std::byte> copy(source.size);
  source.pack(0, copy);
  if (source.size != 0 && !is_notified && access.form == Form::plain)
    operation.check_source = check_of_source(access);
  strict::poison(result);
  // The program may free its types meanwhile.
  const std::array types{owner_of_layout(source, access.source.type),
                         owner_of_layout(result, access.result.type),
                         owner_of_layout({nullptr, 0, access.target.layout}, access.target_type)};
  operation.carry_out = [types, copy = std::move(copy), carry_out = std::move(carry_out)] {
    carry_out(layout::Buffer::of(copy));
  };
  strict::delay(&window.memory, std::move(operation));
  return true;
}

void delay_completion(Window& window, int rank, Callback& done) {
  const ProcessId target = window.memory.process_of(rank);
  const auto complete = [&memory = window.memory, target, &done] {
    memory.contexts().complete(rma::only(target), rma::Depth::fetched_values);
    done.on_complete();
  };
  strict::delay(&window.memory, {.target = target,
                                 .order = strict::Order::kept,
                                 .has_deadline = true,
                                 .fetches = true,
                                 .carry_out = complete});
}

}  // namespace isomer::mpi
