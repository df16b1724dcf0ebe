#include "output_routes.hpp"

#include <fcntl.h>

#include <ctime>
#include <filesystem>

#include "hosts/host_list.hpp"
#include "util/error.hpp"

namespace isomer::oshrun {
namespace {

std::string local_time() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%T", localtime_r(&now, &parts))};
}

std::string field_for(char letter, const Writer& writer) {
  switch (letter) {
    case 'r': return std::to_string(writer.rank);
    case 'R': return fmt::format("{:0{}}", writer.rank, std::to_string(writer.job_size).size());
    case 'g': return std::to_string(writer.job);
    case 'j': return std::to_string(writer.job + 1);
    case 'h': return own_host_name();
    case 't': return local_time();
    case '%': return "%";
    default: fail("a pattern may hold %r, %R, %g, %j, %h, %t and %%, but no other %");
  }
}

}  // namespace

std::string expand_pattern(std::string_view pattern, const Writer& writer) {
  std::string text;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '%') {
      text += field_for(++i < pattern.size() ? pattern[i] : '\0', writer);
    } else {
      text += pattern[i];
    }
  }
  return text;
}

bool pattern_has(std::string_view pattern, std::string_view letters) {
  for (std::size_t i = 0; i + 1 < pattern.size(); ++i) {
    if (pattern[i] == '%' && letters.find(pattern[++i]) != std::string_view::npos) return true;
  }
  return false;
}

Route Router::route_for(const Writer& writer, int stream) {
  const std::string& label = options_.labels[stream - STDOUT_FILENO];
  if (options_.merges) stream = STDOUT_FILENO;
  Route route{writer, options_.has_times ? "[%t]" + label : label, stream, nullptr};
  if (const std::string& file = options_.files[stream - STDOUT_FILENO]; !file.empty()) {
    route.file = open_file(expand_pattern(file, writer));
    if (!options_.copies) route.destination = -1;
  }
  return route;
}

std::shared_ptr<Descriptor> Router::open_file(const std::string& path) {
  const auto [entry, is_new] = files_.try_emplace(path);
  if (std::shared_ptr<Descriptor> file = entry->second.lock()) return file;
  std::error_code reported_by_open;
  create_directories(std::filesystem::path(path).parent_path(), reported_by_open);
  const int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (is_new ? O_TRUNC : 0);
  Descriptor opened(open(path.c_str(), flags, 0666));
  if (!opened) fail_system_call(fmt::format("write the output file '{}'", path));
  auto file = std::make_shared<Descriptor>(std::move(opened));
  entry->second = file;
  return file;
}

}  // namespace isomer::oshrun
