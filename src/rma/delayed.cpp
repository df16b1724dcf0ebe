#include "rma/delayed.hpp"

#include <utility>
#include <vector>

#include "rma/symmetric.hpp"
#include "strict/poison.hpp"

namespace isomer::rma {

bool try_delay_write(Context& context, ProcessId target, ConstBytes source,
                     std::function<void(ConstBytes source)> write, strict::Order order) {
  if (!strict::has_room(&context, target, order, source.size())) return false;
  auto carry_out = [&context, write = std::move(write),
                    copy = std::vector(source.begin(), source.end())] {
    write(copy);
    fence(context);  // so that they arrive in the order chosen, whatever paths they take
  };
  context.note_delays();
  strict::delay(&context, {.target = target,
                           .order = order,
                           .has_deadline = true,
                           .copied = source.size(),
                           .carry_out = std::move(carry_out)});
  return true;
}

void delay_fetch(Context& context, ProcessId target, Bytes into, std::function<void()> fetch,
                 strict::Order order) {
  // A get from this PE might be of the very bytes that it fills.
  if (target != processes::self() || !symmetric::find(into.data(), 1, symmetric::Access::read))
    strict::poison(layout::Buffer::of(into));
  context.note_delays();
  strict::delay(&context, {.target = target,
                           .order = order,
                           .has_deadline = order != strict::Order::none,
                           .fetches = true,
                           .carry_out = std::move(fetch)});
}

}  // namespace isomer::rma
