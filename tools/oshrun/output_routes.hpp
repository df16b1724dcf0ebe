// Where each rank's output goes, and what its lines begin with.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "platform/descriptor.hpp"

namespace isomer::oshrun {

/// Each pair holds a pattern for stdout and one for stderr. An empty one changes nothing.
struct OutputOptions {
  std::array<std::string, 2> labels;
  std::array<std::string, 2> files;
  bool copies = false;  // what goes to a file is forwarded too
  bool merges = false;  // stderr goes where stdout does
  bool has_times = false;

  bool operator==(const OutputOptions&) const = default;
};

struct Writer {
  int rank = 0;
  int job_size = 1;
  int job = 0;  // counts spawned jobs from 1
};

/// %r is the rank, and %R has zeros in front up to the width of the job's size. %g is the job,
/// counted from 0 as by Hydra, and %j from 1 as by Open MPI. %h is the host, and %t the time.
std::string expand_pattern(std::string_view pattern, const Writer& writer);

/// Whether it has the % of one of those letters.
bool pattern_has(std::string_view pattern, std::string_view letters);

struct Route {
  Writer writer;
  std::string label;                 // a pattern
  int destination;                   // the launcher's stdout or stderr, or -1 for neither
  std::shared_ptr<Descriptor> file;  // may be null
};

class Router {
 public:
  explicit Router(OutputOptions options) : options_(std::move(options)) {}

  /// `stream` is STDOUT_FILENO or STDERR_FILENO. A file is emptied when it is first used, and its
  /// folders are made.
  Route route_for(const Writer& writer, int stream);

 private:
  std::shared_ptr<Descriptor> open_file(const std::string& path);

  OutputOptions options_;
  std::map<std::string, std::weak_ptr<Descriptor>> files_;
};

}  // namespace isomer::oshrun
