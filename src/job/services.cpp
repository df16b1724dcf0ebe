#include "job/services.hpp"

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <sstream>

#include "job/foreign_leaks.hpp"
#include "job/job.hpp"
#include "job/oshrun_keys.hpp"
#include "job/pmix_client.hpp"
#include "job/pmix_info.hpp"

namespace isomer::job {
namespace {

/// A nested oshrun drops the variables that start like this.
constexpr const char* parents_port_variable = "PMIX_ISOMER_PARENT";

std::string key_for_name(const std::string& name) {
  std::string key = "isomer.name." + name;
  if (key.size() > PMIX_MAX_KEYLEN)
    fail("a name of {} characters is longer than the launcher takes", name.size());
  return key;
}

/// The one answer to a query, which lasts as long as this.
class Answer {
 public:
  Answer(const char* key, pmix::InfoList& qualifiers) {
    std::array<char*, 2> keys{const_cast<char*>(key), nullptr};
    pmix_query_t query{keys.data(), qualifiers.data(), qualifiers.size()};
    if (PMIx_Query_info(&query, 1, &results_, &count_) != PMIX_SUCCESS) count_ = 0;
  }
  ~Answer() { PMIX_INFO_FREE(results_, count_); }
  Answer(const Answer&) = delete;
  Answer& operator=(const Answer&) = delete;

  const pmix_value_t* value(pmix_data_type_t type) const noexcept {
    return count_ != 0 && results_->value.type == type ? &results_->value : nullptr;
  }

 private:
  pmix_info_t* results_ = nullptr;
  std::size_t count_ = 0;
};

/// Empty unless all are of this job.
std::vector<int> members_of_set(const std::string& name) {
  pmix::InfoList qualifiers;
  qualifiers.add(PMIX_PSET_NAME, name.c_str(), PMIX_STRING);
  const Answer answer(PMIX_QUERY_PSET_MEMBERSHIP, qualifiers);
  const pmix_value_t* const value = answer.value(PMIX_DATA_ARRAY);
  if (value == nullptr || value->data.darray->type != PMIX_PROC) return {};
  std::vector<int> ranks;
  const pmix_data_array_t& members = *value->data.darray;
  for (const pmix_proc_t& member :
       std::span(static_cast<pmix_proc_t*>(members.array), members.size)) {
    if (member.nspace != pmix::job_name() || member.rank >= static_cast<unsigned>(size()))
      return {};
    ranks.push_back(static_cast<int>(member.rank));
  }
  std::ranges::sort(ranks);
  ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
  return ranks;
}

std::vector<std::string> variables_for_children(const std::string& port) {
  std::vector<std::string> variables{fmt::format("{}={}", parents_port_variable, port)};
  const char* const list = std::getenv(oshrun_keys::job_wide_variables);
  if (list == nullptr) return variables;
  std::istringstream names(std::string(list) + oshrun_keys::job_wide_variables);
  for (std::string name; std::getline(names, name, '=');) {
    if (const char* const value = std::getenv(name.c_str()))
      variables.push_back(name + '=' + value);
  }
  return variables;
}

}  // namespace

void spawn(const std::vector<ProgramToSpawn>& programs, const std::string& port) {
  const LeaksExcused excused;
  std::vector<std::string> assignments = variables_for_children(port);
  std::vector<char*> variables(assignments.size() + 1);  // the last stays null
  std::ranges::transform(assignments, variables.begin(),
                         [](std::string& each) { return each.data(); });
  std::deque<std::vector<char*>> commands;
  std::deque<pmix::InfoList> places;
  std::vector<pmix_app_t> applications;
  for (const ProgramToSpawn& program : programs) {
    std::vector<char*>& words = commands.emplace_back();
    for (const std::string& word : program.command)
      words.push_back(const_cast<char*>(word.c_str()));
    words.push_back(nullptr);
    pmix::InfoList& place = places.emplace_back();
    if (!program.host.empty()) place.add(PMIX_HOST, program.host.c_str(), PMIX_STRING);
    applications.push_back({words[0], words.data(), variables.data(),
                            const_cast<char*>(program.folder.c_str()), program.ranks, place.data(),
                            place.size()});
  }
  pmix_nspace_t name{};
  const pmix_status_t status =
      PMIx_Spawn(nullptr, 0, applications.data(), applications.size(), name);
  const std::string& first = programs.front().command.front();
  if (status == PMIX_ERR_PROC_TERM_WO_SYNC) fail("'{}' has ended without calling MPI_Init", first);
  if (status == PMIX_ERR_TIMEOUT) fail("'{}' has not called MPI_Init in time", first);
  pmix::check(status, fmt::format("start '{}'", first));
}

bool was_spawned() noexcept {
  static const bool has_parent = std::getenv(parents_port_variable) != nullptr;
  return has_parent;
}

std::string take_parents_port() {
  const char* const port =
      launcher() != Launcher::none ? std::getenv(parents_port_variable) : nullptr;
  if (port == nullptr) return {};
  std::string copy = port;
  unsetenv(parents_port_variable);  // or a launcher might hand it on to our own children
  return copy;
}

void publish_name(const std::string& name, const std::string& value) {
  const LeaksExcused excused;
  pmix::InfoList entry;
  entry.add(key_for_name(name).c_str(), value.c_str(), PMIX_STRING);
  pmix::check(PMIx_Publish(entry.data(), entry.size()), fmt::format("publish '{}'", name));
}

void unpublish_name(const std::string& name) {
  const LeaksExcused excused;
  std::string key = key_for_name(name);
  std::array<char*, 2> keys{key.data(), nullptr};
  pmix::check(PMIx_Unpublish(keys.data(), nullptr, 0), fmt::format("withdraw '{}'", name));
}

std::optional<std::string> look_up_name(const std::string& name) {
  if (launcher() == Launcher::none) return std::nullopt;
  const LeaksExcused excused;
  pmix_pdata_t entry{};
  key_for_name(name).copy(entry.key, PMIX_MAX_KEYLEN);
  std::optional<std::string> value;
  if (PMIx_Lookup(&entry, 1, nullptr, 0) == PMIX_SUCCESS && entry.value.type == PMIX_STRING)
    value = entry.value.data.string;
  PMIX_PDATA_DESTRUCT(&entry);
  return value;
}

std::vector<ProcessSet> process_sets() {
  if (launcher() != Launcher::other) return {};  // oshrun defines none
  const LeaksExcused excused;
  pmix::InfoList none;
  const Answer answer(PMIX_QUERY_PSET_NAMES, none);
  const pmix_value_t* const names = answer.value(PMIX_STRING);
  std::istringstream list(names != nullptr && names->data.string != nullptr ? names->data.string
                                                                            : "");
  std::vector<ProcessSet> sets;
  for (std::string name; std::getline(list, name, ',');) {
    std::vector<int> ranks = members_of_set(name);
    if (std::ranges::binary_search(ranks, rank())) sets.push_back({name, std::move(ranks)});
  }
  return sets;
}

}  // namespace isomer::job
