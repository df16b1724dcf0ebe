// Which public call this thread is in. It is read off the stack, so no call pays for it beforehand.
#pragma once

#include <cstdint>
#include <string>

namespace isomer {

struct CallSite {
  std::string name;           // empty on a thread of the runtime's own
  std::uintptr_t caller = 0;  // the address in the program that the call returns to
};

/// Takes some microseconds.
CallSite current_call();

}  // namespace isomer
