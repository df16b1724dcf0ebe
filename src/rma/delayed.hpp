// Under `oshrun --strict`: how a context's operations are handed to strict/delays.hpp. Each is
// checked first, and carried out by repeating its call.
#pragma once

#include "rma/context.hpp"
#include "strict/delays.hpp"

namespace isomer::rma {

/// A put or an atomic. `write` gets a copy of `source`. False if that is too long, and the caller
/// is to go on at once.
bool try_delay_write(Context& context, ProcessId target, ConstBytes source,
                     std::function<void(ConstBytes source)> write,
                     strict::Order order = strict::Order::by_fences);

/// A get, or an atomic that fetches, which has the order of a write. `into` holds poison meanwhile.
void delay_fetch(Context& context, ProcessId target, Bytes into, std::function<void()> fetch,
                 strict::Order order);

}  // namespace isomer::rma
