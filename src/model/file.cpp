#include "model/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <optional>

#include "platform/descriptor.hpp"
#include "settings/values.hpp"
#include "util/error.hpp"

namespace isomer::model {
namespace {

constexpr Unit in_ns{"ns", 0.01, 1e9};
constexpr Unit in_ns_a_byte{"ns/byte", 0.0001, 1e4};
constexpr Unit in_bytes{"bytes", 1024, 1e11};

constexpr auto field_table = std::to_array<Field>({
    {"line", &Parameters::line, in_ns, "from one core's store until another has read it"},
    {"contention", &Parameters::contention, in_ns, "for each further core that wants that line"},
    {"atomic", &Parameters::atomic, in_ns, "an atomic instruction or a full fence"},
    {"call", &Parameters::call, in_ns, "the runtime's work for a one-sided call"},
    {"copy_byte", &Parameters::copy_byte, in_ns_a_byte, "copying within a core's cache"},
    {"combine_byte", &Parameters::combine_byte, in_ns_a_byte, "adding within a core's cache"},
    {"spilled_byte", &Parameters::spilled_byte, in_ns_a_byte, "copying beyond a core's cache"},
    {"staged_byte", &Parameters::staged_byte, in_ns_a_byte, "copying to or from another core"},
    {"kernel_call", &Parameters::kernel_call, in_ns, "starting a copy by the kernel"},
    {"kernel_byte", &Parameters::kernel_byte, in_ns_a_byte, "copying by the kernel"},
    {"cache_size", &Parameters::cache_size, in_bytes, "a core's largest cache of its own"},
    {"latency", &Parameters::latency, in_ns, "L, between nodes"},
    {"overhead", &Parameters::overhead, in_ns, "o, at each end of a message"},
    {"gap", &Parameters::gap, in_ns, "g, between messages"},
    {"gap_byte", &Parameters::gap_byte, in_ns_a_byte, "G, between bytes"},
});
static_assert(field_table.size() * sizeof(double) == sizeof(Parameters));

/// Short, and safe to print whatever the file held.
std::string excerpt_of(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown(text.substr(0, longest));
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
  return text.size() > longest ? shown + "..." : shown;
}

std::optional<double> number_in(std::string_view text) {
  double number = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || rest != text.data() + text.size()) return std::nullopt;
  return number;
}

/// Its calls fail with the reason alone.
class Reader {
 public:
  void read(std::string_view line) {
    const std::size_t equals = line.find('=');
    if (equals == line.npos) fail("'{}' is not of the form name = value", excerpt_of(line));
    const std::string name = as_keyword(line.substr(0, equals));
    const std::string_view value = trimmed(line.substr(equals + 1));
    has_version_ ? read_field(name, value) : read_version(name, value);
  }

  Parameters finish() const {
    if (!has_version_) fail("the file ends without 'format = {}'", format_version);
    for (const Field& field : field_table) {
      if (!is_given_[&field - field_table.data()]) fail("the file ends without {}", field.name);
    }
    return machine_;
  }

 private:
  void read_version(std::string_view name, std::string_view value) {
    if (name != "format") fail("a model starts with 'format', not '{}'", excerpt_of(name));
    if (number_in(value) != format_version) {
      fail("the format is '{}', but this Isomer reads only {}", excerpt_of(value), format_version);
    }
    has_version_ = true;
  }

  void read_field(std::string_view name, std::string_view value) {
    if (name == "format") fail("format is given twice");
    const auto* const field = std::ranges::find(field_table, name, &Field::name);
    if (field == field_table.end()) fail("there is no parameter '{}'", excerpt_of(name));
    if (std::exchange(is_given_[field - field_table.data()], true)) fail("{} is given twice", name);
    const auto& [unit, least, most] = field->unit;
    const double number = number_in(value).value_or(0);
    if (!(number >= least && number <= most)) {
      fail("{} is '{}', but must be a number from {:g} to {:g}, in {}", name, excerpt_of(value),
           least, most, unit);
    }
    machine_.*field->value = number;
  }

  Parameters machine_;
  bool has_version_ = false;
  std::array<bool, field_table.size()> is_given_{};
};

}  // namespace

std::span<const Field> fields() noexcept { return field_table; }

Reading parse(std::string_view text) {
  if (text.size() > longest_file) {
    return Damage{0, fmt::format("it is longer than a model's {} bytes", longest_file)};
  }
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  Reader reader;
  int number = 0;
  try {
    while (!text.empty()) {
      ++number;
      const std::string_view line = take_line(text);
      if (line.find('\0') != line.npos) fail("this is not text in ASCII or UTF-8");
      const std::string_view content = trimmed(line.substr(0, line.find('#')));
      if (!content.empty()) reader.read(content);
    }
    return reader.finish();
  } catch (const Error& error) {
    return Damage{number, error.what()};
  }
}

Reading read_file(const std::string& path) {
  // A pipe must not hold up the job.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  struct stat facts {};
  if (!file || fstat(file.get(), &facts) != 0) return Damage{0, std::strerror(errno)};
  if (!S_ISREG(facts.st_mode)) return Damage{0, "it is not a regular file"};
  std::string text;
  std::array<char, 4096> block;
  while (text.size() <= longest_file) {
    const ssize_t size = read(file.get(), block.data(), block.size());
    if (size < 0) return Damage{0, std::strerror(errno)};
    if (size == 0) break;
    text.append(block.data(), static_cast<std::size_t>(size));
  }
  return parse(text);
}

std::string fields_as_text(const Parameters& machine) {
  std::string text;
  for (const Field& field : field_table) {
    const double value = machine.*field.value;
    const std::string number =
        value < 1000 ? fmt::format("{:.3g}", value) : fmt::format("{:.0f}", value);
    text += fmt::format("{:<12} = {:<9} # {}: {}\n", field.name, number, field.unit.name,
                        field.meaning);
  }
  return text;
}

std::string file_text(const Parameters& machine) {
  return fmt::format(
      "# A machine's costs for Isomer, from `isomer model --save`.\nformat = {}\n\n{}",
      format_version, fields_as_text(machine));
}

}  // namespace isomer::model
