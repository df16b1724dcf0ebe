#include "job/pmix_client.hpp"

#include <unistd.h>

#include <algorithm>
#include <memory>
#include <set>

#include "job/foreign_leaks.hpp"
#include "job/pmix_info.hpp"
#include "job/pmix_start.hpp"
#include "platform/threads.hpp"
#include "settings/values.hpp"

namespace isomer::job::pmix {
namespace {

pmix_proc_t own_process;

struct ReleaseValue {
  void operator()(pmix_value_t* value) const { PMIX_VALUE_RELEASE(value); }
};
using Value = std::unique_ptr<pmix_value_t, ReleaseValue>;

pmix_proc_t process_of(pmix_rank_t rank) {
  pmix_proc_t process = own_process;
  process.rank = rank;
  return process;
}

Value job_value(const char* key, pmix_data_type_t type, pmix_rank_t rank = PMIX_RANK_WILDCARD) {
  const LeaksExcused excused;
  InfoList options;
  options.add_flag(PMIX_OPTIONAL);  // or an absent key costs two seconds
  const pmix_proc_t job = process_of(rank);
  pmix_value_t* found = nullptr;
  if (PMIx_Get(&job, key, options.data(), options.size(), &found) != PMIX_SUCCESS) return nullptr;
  Value value(found);
  return value->type == type ? std::move(value) : nullptr;
}

/// PMIx's thread inherits the mask, and so never takes a signal that is meant for the program.
pmix_status_t init_with_signals_blocked() {
  const SignalsBlocked blocked;
  return PMIx_Init(&own_process, nullptr, 0);
}

void commit(pmix_scope_t scope, const std::string& key, ConstBytes value) {
  pmix_value_t entry{};
  entry.type = PMIX_BYTE_OBJECT;
  entry.data.bo = byte_object(value);
  check(PMIx_Put(scope, key.c_str(), &entry), "offer a value to the other ranks");
  check(PMIx_Commit(), "offer a value to the other ranks");
}

/// Tells a later program of the same rank that it is not the first.
constexpr const char* joined_key = "isomer.joined";

}  // namespace

void exit_with_launcher() {
  const LeaksExcused excused;
  pmix_status_t event = PMIX_ERR_LOST_CONNECTION;
  static pmix_nspace_t server{};  // stays empty if PMIx does not tell
  if (const Value name = job_value(PMIX_SERVER_NSPACE, PMIX_STRING, own_process.rank))
    std::string_view(name->data.string).copy(server, PMIX_MAX_NSLEN);
  const auto handler = [](std::size_t, pmix_status_t, const pmix_proc_t* lost, pmix_info_t*,
                          std::size_t, pmix_info_t*, std::size_t,
                          pmix_event_notification_cbfunc_fn_t done, void* context) {
    // Some servers report a lost rank in the same way, and deal with it themselves.
    const std::string_view job = lost->nspace;
    if (job == own_process.nspace ? lost->rank == own_process.rank
                                  : server[0] == 0 || job == server)
      _exit(1);
    done(PMIX_SUCCESS, nullptr, 0, nullptr, nullptr, context);
  };
  // With no callback this waits for the answer. A second request sent before it would meet Nagle's
  // algorithm, and lose 40 ms.
  PMIx_Register_event_handler(&event, 1, nullptr, 0, handler, nullptr, nullptr);
}

std::optional<int> connect() {
  const LeaksExcused excused;
  require_room_to("connect to the launcher");
  const pmix_status_t status = init_with_signals_blocked();
  if (status == PMIX_ERR_UNREACH) return std::nullopt;
  check_start(status, "connect to the launcher");
  return static_cast<int>(own_process.rank);
}

bool has_joined_before() {
  const LeaksExcused excused;
  // Open MPI 4 forgets the job once all its ranks have left.
  if (!job_number(PMIX_JOB_SIZE)) return true;
  InfoList options;
  options.add_flag(PMIX_IMMEDIATE);  // the server answers from what it has
  pmix_value_t* found = nullptr;
  if (PMIx_Get(&own_process, joined_key, options.data(), options.size(), &found) == PMIX_SUCCESS) {
    return Value(found) != nullptr;
  }
  pmix_value_t mark{};
  mark.type = PMIX_BOOL;
  check(PMIx_Put(PMIX_LOCAL, joined_key, &mark), "join the job");  // the first exchange commits it
  return false;
}

void disconnect() noexcept {
  const LeaksExcused excused;
  PMIx_Finalize(nullptr, 0);
}

std::string_view job_name() noexcept { return own_process.nspace; }

std::vector<std::byte> job_bytes(const char* key) {
  const Value value = job_value(key, PMIX_BYTE_OBJECT);
  const ConstBytes bytes = value ? bytes_in(*value) : ConstBytes{};
  return {bytes.begin(), bytes.end()};
}

std::optional<std::uint32_t> job_number(const char* key) {
  const Value value = job_value(key, PMIX_UINT32);
  return value ? std::optional(value->data.uint32) : std::nullopt;
}

int job_size() {
  const std::optional<std::uint32_t> size = job_number(PMIX_JOB_SIZE);
  if (!size) fail("the launcher did not give the job's size");
  return static_cast<int>(*size);
}

int application() {
  const Value number = job_value(PMIX_APPNUM, PMIX_UINT32, own_process.rank);
  return number ? static_cast<int>(number->data.uint32) : 0;
}

std::vector<int> local_peers() {
  const Value peers = job_value(PMIX_LOCAL_PEERS, PMIX_STRING);
  if (!peers) fail("the launcher did not say which ranks share this node");
  std::set<int> ranks{static_cast<int>(own_process.rank)};
  for (std::string_view rest = peers->data.string; !rest.empty();) {
    const std::string_view item = rest.substr(0, rest.find(','));
    ranks.insert(static_cast<int>(parse_count(item).value_or(own_process.rank)));
    rest.remove_prefix(std::min(item.size() + 1, rest.size()));
  }
  return {ranks.begin(), ranks.end()};
}

void put_and_fence(const std::string& key, ConstBytes value, std::span<const int> among) {
  const LeaksExcused excused;
  commit(among.empty() ? PMIX_GLOBAL : PMIX_LOCAL, key, value);
  std::vector<pmix_proc_t> processes;
  for (const int rank : among) processes.push_back(process_of(static_cast<pmix_rank_t>(rank)));
  InfoList options;
  options.add_flag(PMIX_COLLECT_DATA);
  check(PMIx_Fence(processes.data(), processes.size(), options.data(), options.size()),
        "meet the other ranks");
}

std::vector<std::byte> get(const std::string& key, int rank) {
  const LeaksExcused excused;
  const pmix_proc_t owner = process_of(static_cast<pmix_rank_t>(rank));
  pmix_value_t* found = nullptr;
  check(PMIx_Get(&owner, key.c_str(), nullptr, 0, &found),
        fmt::format("read '{}' of rank {}", key, rank));
  const Value value(found);
  const ConstBytes bytes = bytes_in(*value);
  return {bytes.begin(), bytes.end()};
}

void put(const std::string& key, ConstBytes value) {
  const LeaksExcused excused;
  commit(PMIX_GLOBAL, key, value);
}

std::vector<std::byte> try_get(const std::string& key, int rank) {
  const LeaksExcused excused;
  const pmix_proc_t owner = process_of(static_cast<pmix_rank_t>(rank));
  for (const bool refreshes : {false, true}) {
    constexpr int seconds = 1;
    InfoList options;
    options.add(PMIX_TIMEOUT, &seconds, PMIX_INT);
    if (refreshes) options.add_flag(PMIX_GET_REFRESH_CACHE);
    pmix_value_t* found = nullptr;
    if (PMIx_Get(&owner, key.c_str(), options.data(), options.size(), &found) != PMIX_SUCCESS)
      continue;
    const Value value(found);
    return {bytes_in(*value).begin(), bytes_in(*value).end()};
  }
  return {};
}

std::vector<std::byte> ask_oshrun(const char* directive, ConstBytes value,
                                  const std::string& name) {
  const LeaksExcused excused;
  InfoList request;
  request.add_bytes(directive, value);
  if (!name.empty()) request.add_bytes(name.c_str(), {});
  pmix_info_t* results = nullptr;
  std::size_t count = 0;
  check(PMIx_Job_control(&own_process, 1, request.data(), request.size(), &results, &count),
        "reach oshrun");
  if (count == 0) return {};
  const ConstBytes bytes = bytes_in(results[0].value);
  std::vector<std::byte> answer(bytes.begin(), bytes.end());
  PMIX_INFO_FREE(results, count);
  return answer;
}

void abort_job(int status) noexcept {
  // PMIx crashes if it cannot allocate. The launcher then learns of the failure from our status.
  void* const volatile room = std::malloc(64 * kibibyte);
  if (room == nullptr) return;
  std::free(room);
  PMIx_Abort(status, "", nullptr, 0);
}

}  // namespace isomer::job::pmix
