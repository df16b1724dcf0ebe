#include "pmix_server.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "job/oshrun_keys.hpp"
#include "job/pmix_info.hpp"
#include "job/pmix_start.hpp"
#include "pmix_requests.hpp"

namespace isomer::oshrun {
namespace {

using job::pmix::check;
using job::pmix::InfoList;

/// For the server and its clients alike. Most spare them a file to read or a plugin to load.
constexpr auto pmix_parameters = std::to_array<std::array<const char*, 2>>({
    {"PMIX_MCA_gds", "hash"},  // the one store that makes no files
    {"PMIX_MCA_mca_base_param_files", "none"},
    {"PMIX_MCA_pcompress", "^zlib,zlibng"},
    {"PMIX_MCA_pcompress_base_silence_warning", "1"},
    {"PMIX_MCA_pmix_event_caching_window", "0"},  // or a rank outlives us by a second
    {"PMIX_MCA_prm", "^slurm"},
    {"PMIX_MCA_psec", "native"},
});

pmix_proc_t process_named(const Job& job, int rank) {
  pmix_proc_t process{};
  job.name.copy(process.nspace, PMIX_MAX_NSLEN);
  process.rank = static_cast<pmix_rank_t>(rank);
  return process;
}

/// PMIx needs a record of each rank, and gives every rank a copy of them all. So they hold no more
/// than the library reads, and there is no map of ranks to nodes, from which PMIx would add to
/// them.
void add_rank(InfoList& job, pmix_rank_t rank, int program) {
  InfoList facts;
  facts.add(PMIX_RANK, &rank, PMIX_PROC_RANK);
  facts.add_number(PMIX_APPNUM, program);
  const pmix_data_array_t array{PMIX_INFO, facts.size(), facts.data()};
  job.add(PMIX_PROC_DATA, &array, PMIX_DATA_ARRAY);
}

/// PMIx complains of each rank that is killed while it connects, which adds nothing to our report.
void silence_server() {
  const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  if (nowhere >= 0) setenv("PMIX_OUTPUT_STDERR_FD", std::to_string(nowhere).c_str(), 1);
}

}  // namespace

void skip_unused_plugins() {
  setenv("HWLOC_PLUGINS_PATH", "", 1);
  for (const auto& [name, value] : pmix_parameters) setenv(name, value, 1);
}

void start_pmix_server(const Machine& machine, Jobs& jobs) {
  // Given no topology, PMIx discovers its own. The entry only points at ours, and owns nothing.
  static std::string source = "hwloc";
  static pmix_topology_t topology{source.data(), machine.topology()};
  pmix_info_t option{};
  std::ranges::copy(std::string_view(PMIX_TOPOLOGY2), option.key);
  option.value.type = PMIX_TOPO;
  option.value.data.topo = &topology;

  silence_server();
  pmix_server_module_t handlers = request_handlers(jobs);
  job::pmix::require_room_to("start the PMIx server");
  job::pmix::check_start(PMIx_server_init(&handlers, &option, 1),
                         "start the PMIx server on the loopback interface");
}

void register_job(const Job& job, const JobFacts& facts) {
  namespace keys = job::oshrun_keys;
  InfoList list;
  for (const char* key : {PMIX_JOB_SIZE, PMIX_MAX_PROCS, PMIX_LOCAL_SIZE})
    list.add_number(key, job.size);
  list.add_number(PMIX_UNIV_SIZE, facts.universe_size);
  list.add_number(keys::simulated_nodes, facts.simulated_nodes);
  list.add_number(keys::nodes_are_cyclic, facts.nodes_are_cyclic ? 1 : 0);
  list.add_number(keys::processors, facts.processors);
  list.add_number(keys::first_number, job.first_number);
  std::vector<int> sizes(facts.program_of.back() + 1);
  for (const int program : facts.program_of) ++sizes[program];
  list.add_bytes(keys::program_sizes, std::as_bytes(std::span(sizes)));
  list.add_bytes(keys::records, bytes_of(job.reception.invitation()));
  for (int rank = 0; rank < job.size; ++rank) add_rank(list, rank, facts.program_of[rank]);
  check(PMIx_server_register_nspace(process_named(job, 0).nspace, job.size, list.data(),
                                    list.size(), nullptr, nullptr),
        "register the job");

  for (int rank = 0; rank < job.size; ++rank) {
    const pmix_proc_t process = process_named(job, rank);
    check(PMIx_server_register_client(&process, geteuid(), getegid(), nullptr, nullptr, nullptr),
          "register a rank");
  }
}

void deregister_job(const Job& job) {
  PMIx_server_deregister_nspace(process_named(job, 0).nspace, nullptr, nullptr);
}

Words pmix_variables(const Job& job, int rank) {
  const pmix_proc_t process = process_named(job, rank);
  char** list = nullptr;
  check(PMIx_server_setup_fork(&process, &list), "prepare a rank's environment");
  Words variables;
  for (char** entry = list; *entry != nullptr; ++entry) {
    variables.emplace_back(*entry);
    std::free(*entry);
  }
  std::free(static_cast<void*>(list));
  for (const auto& [name, value] : pmix_parameters) {
    variables.push_back(fmt::format("{}={}", name, value));
  }
  return variables;
}

bool belongs_to_another_job(std::string_view variable) {
  // The other two kinds say where PMIx is installed and how it should behave.
  return variable.starts_with("PMIX_") && !variable.starts_with("PMIX_MCA_") &&
         !variable.starts_with("PMIX_INSTALL_PREFIX=") && !variable.starts_with("PMIX_PREFIX=");
}

}  // namespace isomer::oshrun
