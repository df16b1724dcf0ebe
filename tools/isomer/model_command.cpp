#include "model_command.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>

#include "installation.hpp"
#include "model/algorithms.hpp"
#include "model/choice.hpp"
#include "model/file.hpp"
#include "platform/replace_file.hpp"
#include "report.hpp"
#include "settings/settings.hpp"
#include "settings/values.hpp"

namespace isomer {
namespace {

constexpr std::string_view model_usage =
    R"(Usage: isomer model [--save [FILE]] [--svg FILE] [--host A,B] [--ranks P [--nodes N]]

Measures what this machine costs, and prints each operation's predicted and measured time.
It takes a few seconds, and wants an idle machine.

  --save [FILE]  save the parameters; by default where this user's jobs will find them
  --svg FILE     draw the predicted and the measured times
  --host A,B     measure host A and its link to B, not this machine and simulated nodes
  --ranks P      measure nothing, but show each collective's algorithm for a job of P ranks
  --nodes N      which lie on N nodes (default: 1)
)";

struct ModelRequest {
  bool wants_help = false;
  std::optional<std::string> model_file;  // empty for the user's
  std::string picture_file;
  Words hosts;
  int ranks = 0;
  int nodes = 0;
};

Words two_hosts_in(const std::string& list) {
  const std::size_t comma = list.find(',');
  Words hosts{list.substr(0, comma), list.substr(comma + 1)};
  if (std::ranges::count(list, ',') != 1 || list.find_first_of(": ") != list.npos ||
      hosts[0].empty() || hosts[1].empty() || hosts[0] == hosts[1]) {
    fail("--host is '{}', but must name two hosts, as in a,b", list);
  }
  return hosts;
}

int count_in(const std::string& option, const std::string& value) {
  constexpr std::size_t most = 1 << 22;
  const std::size_t count = parse_count(value).value_or(0);
  if (count == 0 || count > most)
    fail("{} is '{}', but must be a number from 1 to {}", option, value, most);
  return static_cast<int>(count);
}

ModelRequest parse_model_request(const Words& words) {
  ModelRequest request;
  for (auto next = words.begin(); next != words.end();) {
    const std::string& word = *next++;
    const std::string option = word.substr(0, word.find('='));
    std::string value = word.substr(std::min(option.size() + 1, word.size()));
    if (option == word && next != words.end() && !next->starts_with('-')) value = *next++;

    if (option == "--help" || option == "-h") {
      request.wants_help = true;
    } else if (option == "--save") {
      request.model_file = value;
    } else if (option == "--svg") {
      if (value.empty()) fail("--svg needs a file");
      request.picture_file = value;
    } else if (option == "--host") {
      request.hosts = two_hosts_in(value);
    } else if (option == "--ranks" || option == "--nodes") {
      (option == "--ranks" ? request.ranks : request.nodes) = count_in(option, value);
    } else {
      fail("model has no option '{}'; see isomer model --help", word);
    }
  }
  if (request.nodes > request.ranks)
    fail("--nodes {} needs --ranks with at least as many", request.nodes);
  if (request.ranks != 0 &&
      (request.model_file || !request.picture_file.empty() || !request.hosts.empty())) {
    fail("--ranks measures nothing, so it cannot go with --save, --svg or --host");
  }
  if (request.model_file == "") request.model_file = model::users_file();
  if (request.model_file == "") fail("--save needs a file, since HOME is not set");
  return request;
}

void save_model(const std::string& file, const model::Parameters& machine) {
  namespace fs = std::filesystem;
  std::error_code left_to_the_write;
  fs::create_directories(fs::path(file).parent_path(), left_to_the_write);
  replace_file(file, model::file_text(machine));
  fmt::print("\nSaved the model in {}\n", file);
  std::error_code differs;
  if (!fs::equivalent(file, model::choose(find_installation().libraries).file, differs)) {
    fmt::print("Jobs use it once ISOMER_MODEL names it.\n");
  }
}

}  // namespace

void run_model_command(const Words& arguments) {
  const ModelRequest request = parse_model_request(arguments);
  if (request.wants_help) return fmt::print("{}", model_usage);
  if (request.ranks != 0) {
    model::forced_algorithms = model::parse_forced_algorithms(settings().collectives);
    const model::Tuning tuning(model::choose(find_installation().libraries).parameters);
    return fmt::print("{}", algorithms_as_text(request.ranks, std::max(request.nodes, 1), tuning));
  }
  const Survey survey = take_survey(request.hosts);
  fmt::print("{}", survey_as_text(survey));
  if (request.model_file && !survey.disturbance.empty())
    fail("the model is not saved, since {}", survey.disturbance);
  if (request.model_file) save_model(*request.model_file, survey.machine);
  if (!request.picture_file.empty()) {
    replace_file(request.picture_file, survey_as_svg(survey));
  }
}

}  // namespace isomer
