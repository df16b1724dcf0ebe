#include "mpi/communicators/register.hpp"

#include <mutex>
#include <unordered_map>

#include "diagnostics/awaited.hpp"
#include "matching/context_facts.hpp"
#include "mpi/communicators/communicator.hpp"
#include "mpi/errors/failure.hpp"

namespace isomer::mpi {
namespace {

struct Register {
  std::mutex mutex;
  std::unordered_map<ContextId, const Communicator*> by_context;
};

/// Never destroyed, since exit handlers may still free communicators.
Register& live = *new Register;

ContextFacts look_up_context(ContextId context, int source) {
  const std::lock_guard guard(live.mutex);
  const auto entry = live.by_context.find(context);
  if (entry == live.by_context.end()) return {};
  const Communicator& communicator = *entry->second;
  ContextFacts facts{communicator.name()};
  if (facts.name.empty()) facts.name = fmt::format("a communicator of {}", communicator.size());
  if (source < 0) {
    facts.senders = communicator.peers().expanded();
  } else if (communicator.has_peer(source)) {
    facts.senders = {communicator.process_of(source)};
  }
  return facts;
}

}  // namespace

void add_to_register(const Communicator& communicator) {
  const std::lock_guard guard(live.mutex);
  live.by_context[communicator.context()] = &communicator;
  if (facts_of_communicator != look_up_context) facts_of_communicator = look_up_context;
}

void rename_in_register(Communicator& communicator, std::string name) {
  const std::lock_guard guard(live.mutex);
  communicator.set_name(std::move(name));
}

void remove_from_register(const Communicator& communicator) noexcept {
  const std::lock_guard guard(live.mutex);
  const auto entry = live.by_context.find(communicator.context());
  if (entry != live.by_context.end() && entry->second == &communicator)
    live.by_context.erase(entry);
}

}  // namespace isomer::mpi
