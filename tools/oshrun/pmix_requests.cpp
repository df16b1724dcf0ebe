#include "pmix_requests.hpp"

#include "job/oshrun_keys.hpp"
#include "job/pmix_info.hpp"

#include <map>
#include <string>
#include <utility>

namespace isomer::oshrun {
namespace {

namespace keys = job::oshrun_keys;
namespace pmix = job::pmix;

struct Reply {
  pmix_info_cbfunc_t answer;
  void* context;
};

/// PMIx passes its handlers no state, and may call them until the process is gone.
struct Served {
  Roster& roster;
  std::size_t ranks;
  std::vector<Reply> offering{};  // in the exchange that is under way
  std::map<std::string, std::vector<std::vector<std::byte>>> values{};  // by name, and by rank
}* served = nullptr;

void answer_with(const char* key, ConstBytes value, pmix_info_cbfunc_t answer, void* context) {
  auto* const result = new pmix::InfoList;
  result->add_bytes(key, value);
  const auto release = [](void* list) { delete static_cast<pmix::InfoList*>(list); };
  answer(PMIX_SUCCESS, result->data(), result->size(), context, release, result);
}

void take_offer(const char* name, int rank, ConstBytes value, Reply reply) {
  if (!value.empty()) {
    auto& values = served->values[name];
    values.resize(served->ranks);
    values[rank].assign(value.begin(), value.end());
  }
  served->offering.push_back(reply);
  if (served->offering.size() != served->ranks) return;
  for (const auto& [answer, context] : std::exchange(served->offering, {})) {
    answer(PMIX_SUCCESS, nullptr, 0, context, nullptr, nullptr);
  }
}

std::vector<std::byte> values_of(const char* name, ConstBytes ranks) {
  const auto& values = served->values[name];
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
  if (count == 0 || sender->rank >= served->ranks) return PMIX_ERR_BAD_PARAM;
  const std::string_view directive = directives[0].key;
  const auto rank = static_cast<int>(sender->rank);
  if (directive == keys::offer && count > 1) {
    take_offer(directives[1].key, rank, pmix::bytes_in(directives[0].value), {answer, context});
  } else if (directive == keys::look_up && count > 1) {
    answer_with(keys::look_up, values_of(directives[1].key, pmix::bytes_in(directives[0].value)),
                answer, context);
  } else if (directive == keys::leave || directive == keys::rejoin) {
    served->roster.set_standing(rank, directive == keys::leave ? Standing::left : Standing::joined);
    answer(PMIX_SUCCESS, nullptr, 0, context, nullptr, nullptr);
  } else if (directive == keys::is_ending) {
    const bool is_ending = served->roster.requested_end().has_value();
    answer_with(keys::is_ending, bytes_of(is_ending), answer, context);
  } else {
    return PMIX_ERR_NOT_SUPPORTED;
  }
  return PMIX_SUCCESS;
}

template <Standing standing>
pmix_status_t on_change(const pmix_proc_t* sender, void* /*object*/, pmix_op_cbfunc_t /*answer*/,
                        void* /*context*/) {
  served->roster.set_standing(static_cast<int>(sender->rank), standing);
  return PMIX_OPERATION_SUCCEEDED;
}

pmix_status_t on_abort(const pmix_proc_t* /*sender*/, void* /*object*/, int status,
                       const char* /*message*/, pmix_proc_t* /*targets*/,
                       std::size_t /*target_count*/, pmix_op_cbfunc_t answer, void* context) {
  served->roster.request_end(status);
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

}  // namespace

pmix_server_module_t request_handlers(int ranks, Roster& roster) {
  served = new Served{roster, static_cast<std::size_t>(ranks)};
  pmix_server_module_t handlers{};
  handlers.client_connected = on_change<Standing::joined>;
  handlers.client_finalized = on_change<Standing::left>;
  handlers.abort = on_abort;
  handlers.fence_nb = on_fence;
  handlers.job_control = on_directive;
  return handlers;
}

}  // namespace isomer::oshrun
