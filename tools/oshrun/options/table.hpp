// Every option, under the names that Hydra and Open MPI give it.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "command_line.hpp"

namespace isomer::oshrun {

using Values = std::span<const std::string>;

/// A request while its words are being read.
struct Draft {
  const FileReader& read;
  Request request{};
  Program program{};  // whose options are being read, as are these
  Hosts named_hosts{};
  Hosts filed_hosts{};
  std::string job_folder{};  // for programs that name none, as is the path
  std::string job_search_path{};
  std::optional<std::string> program_file{};  // that has been named, and is yet to be read
};

struct Option {
  std::string_view names;   // with spaces between
  std::string_view values;  // a word for each
  void (*apply)(Draft&, Values);
  std::string_view help{};  // empty for a rare form, which only docs/running.md lists

  std::size_t value_count() const {
    return values.empty() ? 0 : 1 + std::ranges::count(values, ' ');
  }
};

struct OptionGroup {
  std::string_view title;
  std::span<const Option> options;
  enum class Effect {
    on_job,
    on_each_rank,  // so ranks on other hosts are given these. None takes two values
    none,
  } effect = Effect::on_job;
};

std::span<const OptionGroup> option_groups();

/// The groups that have a file of their own.
std::span<const Option> placement_options();
std::span<const Option> output_options();
std::span<const Option> environment_options();
std::span<const Option> parameter_options();
std::span<const Option> ignored_options();

/// Applies the option at the front, and gives the words after it.
Values take_option(Draft& draft, Values words);

}  // namespace isomer::oshrun
