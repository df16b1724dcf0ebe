#include "output.hpp"

#include <fcntl.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "util/bytes.hpp"
#include "util/error.hpp"

namespace isomer::oshrun {
namespace {

/// A longer line is forwarded in pieces. No pipe holds more either, unless root enlarged it.
constexpr std::size_t longest_line = mebibyte;
constexpr std::chrono::milliseconds pause_in_output{100};

/// A progress bar ends its lines with a bare carriage return.
constexpr std::string_view line_ends = "\n\r";

bool write_all(int destination, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(destination, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd room{destination, POLLOUT, 0};
      poll(&room, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::size_t Output::Stream::due_after_pause() const {
  return may_prompt || held.ends_with('\r') ? held.size() : 0;
}

std::string Output::Stream::labelled(std::string_view text) const {
  const std::string label = expand_pattern(route.label, route.writer);
  std::string lines;
  char before = last_emitted;
  for (const char letter : text) {
    if (before == '\n' || (before == '\r' && letter != '\n')) lines += label;
    lines += before = letter;
  }
  return lines;
}

Output::Output(int ranks, const OutputOptions& options,
               std::function<void(std::string_view)> on_error_text)
    : router_(options), single_rank_(ranks == 1), on_error_text_(std::move(on_error_text)) {}

void Output::stop() {
  is_stopping_ = true;
  news_.signal();
  if (thread_.joinable()) thread_.join();
}

void Output::finish(Verdict& verdict) {
  stop();
  take_new_streams();
  for (Stream& stream : streams_) {
    std::size_t drained = 0;
    while (const std::size_t size = drained < longest_line ? read_from(stream) : 0) drained += size;
  }
  for (Stream& stream : streams_) emit(stream, stream.held.size());
  if (has_failed()) {
    verdict.add_failure(fmt::format("cannot write the job's output: {}", std::strerror(failure_)));
  }
  // As in a shell, a closed pipe needs no comment: the reader has had enough.
  if (has_lost_reader() && verdict.status == 0) verdict.status = 128 + SIGPIPE;
}

Descriptor Output::open_pipe(const Writer& writer, int stream) {
  Route route = router_.route_for(writer, stream);
  const bool is_first = writer.job == 0 && writer.rank == 0;
  const bool may_prompt = is_first && isatty(route.destination) != 0;
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_system_call("make a pipe");
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  if (!is_first) single_rank_ = false;
  const std::lock_guard lock(mutex_);
  new_streams_.push_back({Descriptor(ends[0]), stream, std::move(route), may_prompt});
  news_.signal();
  return Descriptor(ends[1]);
}

void Output::take_new_streams() {
  news_.clear();
  std::erase_if(streams_,
                [](const Stream& stream) { return !stream.source && stream.held.empty(); });
  const std::lock_guard lock(mutex_);
  std::ranges::move(new_streams_, std::back_inserter(streams_));
  new_streams_.clear();
}

void Output::start() try {
  thread_ = std::thread([this] { forward_until_stopped(); });
} catch (const std::system_error& error) {
  fail("cannot start the output thread: {}{}", error.what(), limit_remarks::threads);
}

void Output::forward_until_stopped() {
  const auto is_pausing = [](const Stream& stream) { return stream.due_after_pause() != 0; };
  std::vector<pollfd> watched;
  while (!is_stopping_) {
    watched.clear();
    for (const Stream& stream : streams_) watched.push_back({stream.source.get(), POLLIN, 0});
    watched.push_back({news_.descriptor(), POLLIN, 0});
    const bool has_deadline = std::ranges::any_of(streams_, is_pausing);
    poll(watched.data(), watched.size(),
         has_deadline ? static_cast<int>(pause_in_output.count()) : -1);
    const auto now = std::chrono::steady_clock::now();
    for (std::size_t i = 0; i < streams_.size(); ++i) {
      Stream& stream = streams_[i];
      if (watched[i].revents != 0) {
        read_from(stream);
        stream.last_read = now;
      } else if (now - stream.last_read >= pause_in_output) {
        emit(stream, stream.due_after_pause());
      }
    }
    if (watched.back().revents != 0) take_new_streams();
  }
}

/// A last line without an end stays held, so that no other rank's line is joined to it.
std::size_t Output::read_from(Stream& stream) {
  if (!stream.source) return 0;
  std::array<char, 64 * kibibyte> block;
  const ssize_t size = read(stream.source.get(), block.data(), block.size());
  if (size == 0) stream.source = {};
  if (size <= 0) return 0;

  // A carriage return at the very end is held for a moment, since a line feed may belong to it.
  const std::size_t searched = stream.held.size() - (stream.held.ends_with('\r') ? 1 : 0);
  stream.held.append(block.data(), size);
  std::string_view fresh = std::string_view(stream.held).substr(searched);
  if (fresh.ends_with('\r')) fresh.remove_suffix(1);
  if (const std::size_t last = fresh.find_last_of(line_ends); last != std::string_view::npos) {
    emit(stream, searched + last + 1);
  }
  if (single_rank_ || stream.held.size() >= longest_line) emit(stream, stream.held.size());
  return size;
}

/// If the reader is gone, the rank's next write fails as it would with no launcher between.
void Output::emit(Stream& stream, std::size_t size) {
  if (size == 0) return;
  const Route& route = stream.route;
  std::string_view text = std::string_view(stream.held).substr(0, size);
  if (on_error_text_ && stream.number == STDERR_FILENO) on_error_text_(text);
  const std::string with_labels = route.label.empty() ? "" : stream.labelled(text);
  stream.last_emitted = text.back();
  if (!route.label.empty()) text = with_labels;
  for (const int destination : {route.file ? route.file->get() : -1, route.destination}) {
    if (destination < 0 || write_all(destination, text)) continue;
    if (errno == EPIPE) {
      lost_reader_ = true;
      stream.source = {};
    } else if (!has_failed()) {
      failure_ = errno;
    }
  }
  stream.held.erase(0, size);
}

}  // namespace isomer::oshrun
