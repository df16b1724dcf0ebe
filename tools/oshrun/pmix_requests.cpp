#include "pmix_requests.hpp"

#include "job/oshrun_keys.hpp"
#include "job/pmix_info.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace isomer::oshrun {
namespace {

namespace keys = job::oshrun_keys;
namespace pmix = job::pmix;

/// PMIx passes its handlers no state, and may call them until the process is gone.
Jobs* served = nullptr;

/// Null unless the sender is a rank of a running job.
std::shared_ptr<Job> job_of(const pmix_proc_t* sender) {
  std::shared_ptr<Job> job = served->find(sender->nspace);
  return job && sender->rank < static_cast<pmix_rank_t>(job->size) ? job : nullptr;
}

void answer_with(const char* key, ConstBytes value, pmix_info_cbfunc_t answer, void* context) {
  auto* const result = new pmix::InfoList;
  result->add_bytes(key, value);
  const auto release = [](void* list) { delete static_cast<pmix::InfoList*>(list); };
  answer(PMIX_SUCCESS, result->data(), result->size(), context, release, result);
}

void keep_value(Job& job, const char* name, int rank, ConstBytes value) {
  if (value.empty()) return;
  auto& values = job.store.values[name];
  values.resize(job.size);
  values[rank].assign(value.begin(), value.end());
}

void wait_for_all_ranks(Job& job, std::function<void()> go_on) {
  job.store.waiting.push_back(std::move(go_on));
  const bool is_last = std::ssize(job.store.waiting) == job.size;
  job.roster.set_meeting(!is_last);
  if (job.store.waiting.size() == 1) served->tell_supervisor();  // a rank may have exited
  if (!is_last) return;
  for (const auto& each : std::exchange(job.store.waiting, {})) each();
}

std::vector<std::byte> values_of(Job& job, const char* name, ConstBytes ranks) {
  const auto& values = job.store.values[name];
  std::vector<std::byte> all;
  for (; ranks.size() >= sizeof(int); ranks = ranks.subspan(sizeof(int))) {
    const auto rank = load_unaligned<unsigned>(ranks.data());
    const ConstBytes value = rank < values.size() ? values[rank] : ConstBytes{};
    const auto length = static_cast<std::uint32_t>(value.size());
    all.insert(all.end(), bytes_of(length).begin(), bytes_of(length).end());
    all.insert(all.end(), value.begin(), value.end());
  }
  return all;
}

pmix_status_t on_directive(const pmix_proc_t* sender, const pmix_proc_t* /*targets*/,
                           std::size_t /*target_count*/, const pmix_info_t* directives,
                           std::size_t count, pmix_info_cbfunc_t answer, void* context) {
  const std::shared_ptr<Job> job = job_of(sender);
  if (count == 0 || !job) return PMIX_ERR_BAD_PARAM;
  const std::string_view directive = directives[0].key;
  const ConstBytes value = pmix::bytes_in(directives[0].value);
  const auto rank = static_cast<int>(sender->rank);
  const auto acknowledge = [=] { answer(PMIX_SUCCESS, nullptr, 0, context, nullptr, nullptr); };
  if ((directive == keys::offer || directive == keys::publish) && count > 1) {
    keep_value(*job, directives[1].key, rank, value);
    directive == keys::offer ? wait_for_all_ranks(*job, acknowledge) : acknowledge();
  } else if (directive == keys::look_up && count > 1) {
    answer_with(keys::look_up, values_of(*job, directives[1].key, value), answer, context);
  } else if (directive == keys::leave || directive == keys::rejoin) {
    job->roster.set_standing(rank, directive == keys::leave ? Standing::left : Standing::joined);
    acknowledge();
  } else if (directive == keys::is_ending) {
    answer_with(keys::is_ending, bytes_of(served->requested_end().has_value()), answer, context);
  } else if (directive == keys::has_exited && value.size() == sizeof(int)) {
    const int asked = std::clamp(load_unaligned<int>(value.data()), 0, job->size - 1);
    answer_with(keys::has_exited, bytes_of(job->roster.has_exited(asked)), answer, context);
  } else {
    return PMIX_ERR_NOT_SUPPORTED;
  }
  return PMIX_SUCCESS;
}

template <Standing standing>
pmix_status_t on_change(const pmix_proc_t* sender, void* /*object*/, pmix_op_cbfunc_t /*answer*/,
                        void* /*context*/) {
  if (const std::shared_ptr<Job> job = job_of(sender)) {
    job->roster.set_standing(static_cast<int>(sender->rank), standing);
    if (job->serial != 0) served->tell_supervisor();  // its parent waits for the last rank
  }
  return PMIX_OPERATION_SUCCEEDED;
}

pmix_status_t on_abort(const pmix_proc_t* sender, void* /*object*/, int status,
                       const char* /*message*/, pmix_proc_t* /*targets*/,
                       std::size_t /*target_count*/, pmix_op_cbfunc_t answer, void* context) {
  if (const std::shared_ptr<Job> job = job_of(sender))
    served->request_end({status, job->serial == 0});
  answer(PMIX_SUCCESS, context);
  return PMIX_SUCCESS;
}

/// Every rank is this server's, so what it has collected is already the whole.
pmix_status_t on_fence(const pmix_proc_t* /*ranks*/, std::size_t /*rank_count*/,
                       const pmix_info_t* /*options*/, std::size_t /*option_count*/, char* data,
                       std::size_t size, pmix_modex_cbfunc_t answer, void* context) {
  answer(PMIX_SUCCESS, data, size, context, std::free, data);
  return PMIX_SUCCESS;
}

Words words_in(char* const* list) {
  Words words;
  for (; list != nullptr && *list != nullptr; ++list) words.emplace_back(*list);
  return words;
}

pmix_status_t status_for(SpawnRequest::Outcome outcome) {
  switch (outcome) {
    case SpawnRequest::Outcome::started: return PMIX_SUCCESS;
    case SpawnRequest::Outcome::exited_early: return PMIX_ERR_PROC_TERM_WO_SYNC;
    case SpawnRequest::Outcome::out_of_time: return PMIX_ERR_TIMEOUT;
    case SpawnRequest::Outcome::cannot_run: break;
  }
  return PMIX_ERR_JOB_FAILED_TO_LAUNCH;
}

/// All run on this machine, whatever host they ask for.
pmix_status_t on_spawn(const pmix_proc_t* sender, const pmix_info_t* /*options*/,
                       std::size_t /*option_count*/, const pmix_app_t* applications,
                       std::size_t count, pmix_spawn_cbfunc_t answer, void* context) {
  SpawnRequest request;
  for (const pmix_app_t& each : std::span(applications, count)) {
    request.programs.push_back({each.maxprocs,
                                words_in(each.env),
                                {},
                                words_in(each.argv),
                                each.cwd != nullptr ? each.cwd : ""});
    if (each.maxprocs <= 0 || request.programs.back().command.empty()) return PMIX_ERR_BAD_PARAM;
  }
  if (count == 0) return PMIX_ERR_BAD_PARAM;
  // The caller's PMIx would keep 50 KB for good under each new name that it is given. It needs
  // none.
  request.answer = [caller = *sender, answer, context](SpawnRequest::Outcome outcome) mutable {
    answer(status_for(outcome), caller.nspace, context);
  };
  served->request_spawn(std::move(request));
  return PMIX_SUCCESS;
}

/// A name lasts as long as the job that has published it.
std::optional<std::string> value_named(const std::string& name) {
  for (const auto& job : served->all()) {
    if (job->store.names.contains(name)) return job->store.names[name];
  }
  return std::nullopt;
}

pmix_status_t on_publish(const pmix_proc_t* sender, const pmix_info_t* entries, std::size_t count,
                         pmix_op_cbfunc_t answer, void* context) {
  const std::shared_ptr<Job> job = job_of(sender);
  if (!job || count == 0 || entries[0].value.type != PMIX_STRING) return PMIX_ERR_BAD_PARAM;
  if (value_named(entries[0].key)) return PMIX_ERR_DUPLICATE_KEY;
  job->store.names[entries[0].key] = entries[0].value.data.string;
  answer(PMIX_SUCCESS, context);
  return PMIX_SUCCESS;
}

pmix_status_t on_unpublish(const pmix_proc_t* sender, char** names, const pmix_info_t* /*options*/,
                           std::size_t /*option_count*/, pmix_op_cbfunc_t answer, void* context) {
  const std::shared_ptr<Job> job = job_of(sender);
  if (!job) return PMIX_ERR_BAD_PARAM;
  for (const std::string& name : words_in(names)) job->store.names.erase(name);
  answer(PMIX_SUCCESS, context);
  return PMIX_SUCCESS;
}

pmix_status_t on_lookup(const pmix_proc_t* sender, char** names, const pmix_info_t* /*options*/,
                        std::size_t /*option_count*/, pmix_lookup_cbfunc_t answer, void* context) {
  const Words asked = words_in(names);
  std::optional<std::string> value = asked.size() == 1 ? value_named(asked[0]) : std::nullopt;
  if (!value) return PMIX_ERR_NOT_FOUND;
  pmix_pdata_t found{};
  found.proc = *sender;
  asked[0].copy(found.key, PMIX_MAX_KEYLEN);
  found.value.type = PMIX_STRING;
  found.value.data.string = value->data();
  answer(PMIX_SUCCESS, &found, 1, context);
  return PMIX_SUCCESS;
}

}  // namespace

pmix_server_module_t request_handlers(Jobs& jobs) {
  served = &jobs;
  pmix_server_module_t handlers{};
  handlers.client_connected = on_change<Standing::joined>;
  handlers.client_finalized = on_change<Standing::left>;
  handlers.abort = on_abort;
  handlers.fence_nb = on_fence;
  handlers.job_control = on_directive;
  handlers.spawn = on_spawn;
  handlers.publish = on_publish;
  handlers.unpublish = on_unpublish;
  handlers.lookup = on_lookup;
  return handlers;
}

}  // namespace isomer::oshrun
