#include "util/standard_streams.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <iostream>

namespace isomer {
namespace {

/// Not `flush`, which does nothing for a stream that has failed once.
template <class Stream>
void write_out(Stream& stream) noexcept try {
  if (stream.rdbuf() != nullptr) stream.rdbuf()->pubsync();
} catch (const std::exception&) {  // the other streams are still worth trying
}

}  // namespace

void flush_output() noexcept {
  for (std::ostream* const stream : {&std::cout, &std::clog, &std::cerr}) write_out(*stream);
  for (std::wostream* const stream : {&std::wcout, &std::wclog, &std::wcerr}) write_out(*stream);
  static_cast<void>(std::fflush(nullptr));
}

void occupy_closed_streams() noexcept {
  // Each takes the lowest free number, so no thread's new file is ever replaced.
  int number = 0;
  do {
    number = open("/", O_PATH | O_CLOEXEC);
  } while (number >= 0 && number <= STDERR_FILENO);
  if (number >= 0) close(number);
}

}  // namespace isomer
