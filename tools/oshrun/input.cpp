#include "input.hpp"

#include <fcntl.h>
#include <poll.h>

#include <algorithm>
#include <thread>

#include "util/bytes.hpp"

namespace isomer::oshrun {
namespace {

/// Input is read as fast as the quickest rank takes it, and kept for the slowest up to this much.
constexpr std::size_t most_kept_input = 256 * mebibyte;

class InputCopier {
 public:
  explicit InputCopier(std::vector<Descriptor> pipes) {
    for (Descriptor& pipe : pipes) readers_.push_back({std::move(pipe)});
  }

  void run() {
    while (!readers_.empty()) {
      std::vector<pollfd> watched;
      for (const Reader& reader : readers_) {
        watched.push_back({reader.pipe.get(), is_served(reader) ? short{0} : short{POLLOUT}, 0});
      }
      watched.push_back({wants_more() ? STDIN_FILENO : -1, POLLIN, 0});
      poll(watched.data(), watched.size(), -1);
      for (std::size_t i = 0; i < readers_.size(); ++i) {
        if (watched[i].revents != 0) serve(readers_[i]);
      }
      if (watched.back().revents != 0) read_more();
      std::erase_if(readers_, [&](const Reader& reader) {
        return reader.has_gone || (has_ended_ && is_served(reader));
      });
      forget_what_all_have();
    }
  }

 private:
  struct Reader {
    Descriptor pipe;
    std::size_t sent = 0;  // of `kept_`
    bool has_gone = false;
  };

  bool is_served(const Reader& reader) const { return reader.sent == kept_.size(); }
  std::size_t sent_to_all() const {
    return std::ranges::min_element(readers_, {}, &Reader::sent)->sent;
  }

  bool wants_more() {
    const auto is_waiting = [&](const Reader& reader) { return is_served(reader); };
    if (has_ended_ || std::ranges::none_of(readers_, is_waiting)) return false;
    if (kept_.size() - sent_to_all() < most_kept_input) return true;
    if (!std::exchange(has_warned_, true)) {
      static_cast<void>(std::fputs(
          "oshrun: --stdin all: the other ranks' input waits for one that is far behind\n",
          stderr));
    }
    return false;
  }

  void serve(Reader& reader) const {
    const ssize_t size =
        write(reader.pipe.get(), kept_.data() + reader.sent, kept_.size() - reader.sent);
    if (size > 0) reader.sent += size;
    // One that had been served is woken only by the closing of its end.
    reader.has_gone = size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR);
  }

  void read_more() {
    std::array<char, 64 * kibibyte> block;
    const ssize_t size = read(STDIN_FILENO, block.data(), block.size());
    if (size > 0) kept_.append(block.data(), size);
    has_ended_ = size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR);
  }

  /// Only when that is at least half, so that moving the rest costs little for each byte.
  void forget_what_all_have() {
    const std::size_t done = readers_.empty() ? 0 : sent_to_all();
    if (done < kept_.size() / 2) return;
    kept_.erase(0, done);
    for (Reader& reader : readers_) reader.sent -= done;
  }

  std::vector<Reader> readers_;
  std::string kept_;
  bool has_ended_ = false;
  bool has_warned_ = false;
};

}  // namespace

Input::Input(InputChoice choice) : choice_(choice) {}

Descriptor Input::open_for(std::optional<int> rank) {
  using Readers = InputChoice::Readers;
  if (rank && choice_.readers == Readers::all) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_system_call("make a pipe");
    fcntl(ends[1], F_SETFL, O_NONBLOCK);
    pipes_.emplace_back(ends[1]);
    return Descriptor(ends[0]);
  }
  const bool reads = choice_.readers == Readers::one && rank == choice_.rank;
  Descriptor source(reads ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                          : open("/dev/null", O_RDONLY | O_CLOEXEC));
  if (!source) fail_system_call("open a rank's input");
  return source;
}

void Input::start() try {
  if (!pipes_.empty()) std::thread(&InputCopier::run, InputCopier(std::move(pipes_))).detach();
} catch (const std::system_error& error) {
  fail("cannot start the input thread: {}{}", error.what(), limit_remarks::threads);
}

}  // namespace isomer::oshrun
