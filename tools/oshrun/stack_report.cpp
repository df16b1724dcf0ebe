#include "stack_report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "diagnostics/call_site.hpp"
#include "diagnostics/source_lines.hpp"

namespace isomer::oshrun {
namespace {

std::string name_frame(const CodeAddress& code, const SourceFrame& frame) {
  if (code.file.empty()) return fmt::format("at {:#x}", code.offset);
  const std::string_view file = last_part_of(code.file);
  if (frame.function.empty()) return fmt::format("in {}+{:#x}", file, code.offset);
  const std::string function =
      is_runtime_library(file) ? public_name(frame.function) : frame.function;
  if (frame.source.empty()) return fmt::format("in {} ({})", function, file);
  return fmt::format("in {} {}", function, frame.at_line());
}

bool is_of_the_system(std::string_view path) {
  return path.starts_with("/usr/lib") || path.starts_with("/lib") ||
         path.starts_with("/usr/include");
}

bool is_of_the_program(const CodeAddress& code) {
  return code.file.starts_with('/') && !is_of_the_system(code.file) &&
         !is_runtime_library(last_part_of(code.file));
}

}  // namespace

std::string describe_stack(const Stack& stack) {
  std::vector<std::string> lines;
  for (const CodeAddress& code : stack) {
    const std::vector<SourceFrame>& frames = frames_at(code);
    for (const SourceFrame& frame : frames) lines.push_back(name_frame(code, frame));
    if (frames.back().function == "main") break;
  }
  std::string text;
  for (auto line = lines.begin(); line != lines.end();) {
    const auto next = std::find_if(line, lines.end(), [&](auto& other) { return other != *line; });
    text += "\n  " + *line;
    if (next - line > 1) text += fmt::format(", {} times", next - line);
    line = next;
  }
  return text;
}

std::string describe_position(const Stack& stack) {
  if (stack.empty()) return {};
  const auto own = std::ranges::find_if(stack, is_of_the_program);
  const CodeAddress& code = own != stack.end() ? *own : stack.front();
  const std::vector<SourceFrame>& frames = frames_at(code);
  const auto outside_headers = std::ranges::find_if(
      frames, [](const SourceFrame& frame) { return !is_of_the_system(frame.source); });
  std::string text =
      name_frame(code, outside_headers != frames.end() ? *outside_headers : frames.back());
  if (&code == &stack.front()) return text;
  const std::string& callee = frames_at(*std::prev(own)).back().function;
  return callee.empty() ? text : text + ", inside " + public_name(callee);
}

}  // namespace isomer::oshrun
