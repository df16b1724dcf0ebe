// The conventions of mpiexec (-np, two values after -env, colons) fit no option library.
#include "command_line.hpp"

#include <algorithm>
#include <utility>

#include "options/lists.hpp"
#include "options/table.hpp"

namespace isomer::oshrun {
namespace {

/// Launchers disagree on one dash or two, so either will do.
std::string_view without_dashes(std::string_view word) {
  return word.substr(word.starts_with("--") ? 2 : 1);
}

std::pair<const Option&, OptionGroup::Effect> option_named(std::string_view word) {
  for (const OptionGroup& group : option_groups()) {
    for (const Option& option : group.options) {
      for (const std::string& name : split(option.names, " ")) {
        if (without_dashes(name) == without_dashes(word)) return {option, group.effect};
      }
    }
  }
  fail("there is no option '{}'; see oshrun --help", word);
}

/// Hydra takes "-env A=1" as well as "-env A 1".
void split_assignment(Words& values) {
  const std::size_t equals = values[0].find('=');
  if (equals == std::string::npos) return;
  values = {values[0].substr(0, equals), values[0].substr(equals + 1)};
}

bool wants_programs(const Request& request) {
  return request.action == Request::Action::run || request.action == Request::Action::become_rank;
}

/// As in Open MPI, --host chooses among the hosts of a file.
Hosts chosen_hosts(const Draft& draft) {
  Hosts filed = merged(draft.filed_hosts);
  if (draft.named_hosts.empty()) return filed;
  Hosts hosts = merged(draft.named_hosts);
  for (Host& host : hosts) {
    if (filed.empty()) {
      host.slots = host.slots.value_or(1);
      continue;
    }
    const auto entry = std::ranges::find_if(
        filed, [&](const Host& each) { return is_same_host(each.name, host.name); });
    if (entry == filed.end()) fail("--host names {}, which the host file lacks", host.name);
    const std::optional<int> slots = host.slots ? host.slots : entry->slots;
    host = *entry;
    host.slots = slots;
  }
  return hosts;
}

class Parser {
 public:
  explicit Parser(const FileReader& read) : draft_{read} {}

  Request parse(Values words) {
    while (true) {
      words = take_options(words);
      if (!wants_programs(draft_.request)) return std::move(draft_.request);
      if (draft_.program_file) {
        take_file(*std::exchange(draft_.program_file, {}));
        if (!words.empty() && words.front() != ":") {
          fail("'{}' follows a file of programs, without a colon", words.front());
        }
      } else {
        words = take_command(words);
      }
      if (words.empty()) return finish();
      words = words.subspan(1);
    }
  }

 private:
  Values take_options(Values words) {
    while (!words.empty() && words.front().starts_with('-') && words.front() != "--" &&
           wants_programs(draft_.request)) {
      words = take_option(draft_, words);
    }
    return words;
  }

  /// Gives the words from the colon on.
  Values take_command(Values words) {
    if (!words.empty() && words.front() == "--") words = words.subspan(1);
    const bool is_rank = draft_.request.action == Request::Action::become_rank;
    const auto colon = std::ranges::find(words, is_rank ? rank_separator : ":");
    if (colon == words.begin()) fail("no program to run; see oshrun --help");
    draft_.program.command.assign(words.begin(), colon);
    draft_.program.hosts = chosen_hosts(draft_);
    draft_.request.programs.push_back(std::move(draft_.program));
    begin_program();
    return {colon, words.end()};
  }

  void begin_program() {
    draft_.program = defaults_;
    draft_.named_hosts.clear();
    draft_.filed_hosts.clear();
  }

  /// The end of a line acts as a colon, unless the line holds only options. What the command line
  /// has said of a program holds for each of the file's.
  void take_file(const std::string& path) {
    const Hosts hosts = chosen_hosts(draft_);
    defaults_ = draft_.program;
    begin_program();
    std::vector<Program>& programs = draft_.request.programs;
    const std::size_t first = programs.size();
    bool lacks_program = true;
    for_each_line(path, draft_.read("file of programs", path), [&](Values words) {
      if (words.front() == ":") words = words.subspan(1);
      while (!words.empty()) {
        words = take_options(words);
        if (draft_.program_file) fail("a file of programs cannot name another");
        if (!wants_programs(draft_.request)) fail("that option is only for the command line");
        lacks_program = words.empty();
        if (!words.empty()) words = take_command(words);
        if (!words.empty()) words = words.subspan(1);
      }
    });
    if (lacks_program) fail("{}: the file ends without a program", path);
    for (Program& program : std::span(programs).subspan(first)) {
      if (program.hosts.empty()) program.hosts = hosts;
    }
    defaults_ = {};
    begin_program();
  }

  Request finish() {
    std::vector<Program>& programs = draft_.request.programs;
    const auto with_hosts =
        std::ranges::find_if(programs, [](const Program& each) { return !each.hosts.empty(); });
    for (Program& program : programs) {
      if (program.hosts.empty() && with_hosts != programs.end()) program.hosts = with_hosts->hosts;
      if (program.folder.empty()) program.folder = draft_.job_folder;
      if (program.search_path.empty()) program.search_path = draft_.job_search_path;
      if (!program.ranks && programs.size() > 1) program.ranks = 1;
    }
    const Placement& placement = draft_.request.placement;
    if (placement.binding == Binding::listed &&
        (placement.map_by || placement.rank_by || placement.cpus_per_rank != 0)) {
      fail(
          "--bind-to user: places each rank itself, so no object or PE= can be mapped or ranked "
          "by");
    }
    return std::move(draft_.request);
  }

  Draft draft_;
  Program defaults_{};  // that each program starts from
};

}  // namespace

Values take_option(Draft& draft, Values words) {
  const std::size_t equals = words.front().find('=');
  const std::string name = words.front().substr(0, equals);
  const auto [option, effect] = option_named(name);

  Words values;
  if (equals != std::string::npos) values.push_back(words.front().substr(equals + 1));
  for (words = words.subspan(1);; words = words.subspan(1)) {
    if (values.size() == 1 && option.value_count() == 2) split_assignment(values);
    if (values.size() >= option.value_count() || words.empty()) break;
    values.push_back(words.front());
  }
  if (values.size() != option.value_count()) {
    fail("{} takes {}", name, option.values.empty() ? "no value" : option.values);
  }

  const std::string value = values.empty() ? "" : values[0];
  if (effect == OptionGroup::Effect::none) {
    draft.request.ignored.push_back(values.empty() ? name : name + ' ' + value);
    return words;
  }
  try {
    option.apply(draft, values);
  } catch (const Error& error) {
    fail("{} '{}': {}", name, value, error.what());
  }
  if (effect == OptionGroup::Effect::on_each_rank) {
    draft.request.rank_options.push_back(values.empty() ? name : name + '=' + value);
  }
  return words;
}

Request parse_command_line(Values words, const FileReader& read) {
  return Parser(read).parse(words);
}

}  // namespace isomer::oshrun
