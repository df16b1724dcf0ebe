#include "platform/threads.hpp"

#include <system_error>

#include "platform/races_excused.hpp"
#include "util/error.hpp"

namespace isomer {

std::thread start_thread(const char* name, std::function<void()> body) try {
  const SignalsBlocked left_to_the_program;
  return std::thread([name, body = std::move(body)] {
    pthread_setname_np(pthread_self(), fmt::format("isomer-{}", name).c_str());
    const RacesExcused for_the_program;
    or_die(name, body);
  });
} catch (const std::system_error& error) {
  fail("cannot start the {} thread: {}{}", name, error.what(), limit_remarks::threads);
}

}  // namespace isomer
