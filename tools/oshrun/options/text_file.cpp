#include "options/text_file.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>

#include "platform/descriptor.hpp"
#include "settings/values.hpp"
#include "util/bytes.hpp"

namespace isomer::oshrun {
namespace {

constexpr std::string_view blanks = " \t";

/// A line for each of the most ranks fits.
constexpr std::size_t largest_text_file = 64 * mebibyte;

std::string take_word(std::string_view& line) {
  std::string word;
  while (!line.empty() && blanks.find(line.front()) == std::string_view::npos) {
    std::size_t last = 0;
    if (line.front() == '"' || line.front() == '\'') {
      last = line.find(line.front(), 1);
      if (last == std::string_view::npos) fail("the quote in {} is not closed", line);
      word += line.substr(1, last - 1);
    } else {
      word += line.front();
    }
    line.remove_prefix(last + 1);
  }
  return word;
}

/// True if the next line continues this one.
bool add_words(Words& words, std::string_view line) {
  if (line.find('\0') != std::string_view::npos) {
    fail("this is not plain text; if it is UTF-16, save it as UTF-8");
  }
  // Files that were joined with `cat` have a mark further down too.
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  line = line.substr(0, line.find_last_not_of(blanks) + 1);
  const bool goes_on = line.ends_with('\\');
  if (goes_on) line.remove_suffix(1);
  while (true) {
    line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
    if (line.empty()) return goes_on;
    if (line.starts_with('#')) return false;
    words.push_back(take_word(line));
  }
}

}  // namespace

std::string read_text_file(std::string_view kind, const std::string& path) {
  const std::string attempt = fmt::format("read the {} '{}'", kind, path);
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) fail_system_call(attempt);
  std::string text;
  std::array<char, 64 * kibibyte> block;
  while (const ssize_t size = read(file.get(), block.data(), block.size())) {
    if (size < 0) fail_system_call(attempt);
    text.append(block.data(), size);
    if (text.size() > largest_text_file) {
      fail("cannot {}: it holds more than {} MiB", attempt, largest_text_file / mebibyte);
    }
  }
  return text;
}

void for_each_line(const std::string& path, std::string_view text,
                   const std::function<void(const Words&)>& take) {
  Words words;
  for (int number = 1; !text.empty(); ++number) {
    try {
      if (add_words(words, take_line(text)) && !text.empty()) continue;
      if (!words.empty()) take(std::exchange(words, {}));
    } catch (const Error& error) {
      fail("{}:{}: {}", path, number, error.what());
    }
  }
}

}  // namespace isomer::oshrun
