#include "matching/context_facts.hpp"

#include <map>
#include <mutex>

#include "util/immortal.hpp"

namespace isomer {
namespace {

struct ContextNames {
  std::mutex mutex;
  std::map<matching::ContextId, std::string> by_context;
};
Immortal<ContextNames> context_names;

thread_local const BorrowedContext* borrowed_context = nullptr;

std::string name_of_window_or_file(matching::ContextId context) {
  const std::lock_guard guard(context_names->mutex);
  const auto named = context_names->by_context.find(context);
  return named != context_names->by_context.end() ? named->second : "a window";
}

}  // namespace

BorrowedContext::BorrowedContext(matching::ContextId borrowed, const std::string& borrower) noexcept
    : context(borrowed), name(borrower) {
  borrowed_context = this;
}

BorrowedContext::~BorrowedContext() { borrowed_context = nullptr; }

void name_context(matching::ContextId context, std::string name) {
  const std::lock_guard guard(context_names->mutex);
  context_names->by_context.erase(context);
  if (!name.empty()) context_names->by_context.emplace(context, std::move(name));
}

ContextFacts (*facts_of_communicator)(matching::ContextId, int) = [](matching::ContextId, int) {
  return ContextFacts{};
};

ContextFacts facts_of_context(matching::ContextId context, int source) {
  if (borrowed_context != nullptr && borrowed_context->context == context)
    return {borrowed_context->name, {source}};
  // The source of any message but the program's own is its sender's process id.
  switch (traffic_of(context)) {
    case Traffic::program: return facts_of_communicator(context, source);
    case Traffic::window: return {name_of_window_or_file(context), {source}};
    case Traffic::team: return {"a team", {source}};
    case Traffic::active_set: return {"an active set", {source}};
    default: return {facts_of_communicator(context - context % kinds_of_traffic, 0).name, {source}};
  }
}

}  // namespace isomer
