#include "rma/source_watch.hpp"

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "diagnostics/call_site.hpp"
#include "layout/checksum.hpp"
#include "symmetric_heap/address.hpp"
#include "util/error.hpp"

namespace isomer::rma {
namespace {

/// For each context. It bounds the memory of a program that seldom completes its puts.
constexpr std::size_t most_watched_sources = 65536;

struct WatchedSource {
  layout::Checksum checksum;
  int rank;
  CallSite call;
};

/// Held while sources are read, so that no other thread's quiet returns meanwhile.
std::mutex watched_sources_mutex;

/// No list is empty. Never destroyed, since calls are made during `exit`.
auto& watched_sources() {
  static auto* const by_context = new std::map<const void*, std::vector<WatchedSource>>;
  return *by_context;
}

}  // namespace

std::optional<std::string> complaint_about(const layout::Checksum& source, std::string_view whose,
                                           std::uintptr_t caller) {
  const char* const damage = source.damage();
  if (damage == nullptr) return std::nullopt;
  return fmt::format("the source of {}, {} bytes at {}{}, was {} before this call completed it",
                     whose, source.buffer().size, symmetric::name_of(source.buffer().origin),
                     remark_on_call("begun", caller), damage);
}

void watch_source(Context& context, ConstBytes source, int rank) {
  if (source.empty()) return;
  const std::lock_guard guard(watched_sources_mutex);
  std::vector<WatchedSource>& sources = watched_sources()[&context];
  if (sources.size() == most_watched_sources) return;
  if (sources.empty()) context.count_as_outstanding(1);
  sources.push_back({layout::Checksum(layout::Buffer::of(source)), rank, current_call()});
}

void release_sources(Context& context, const ProcessFilter& selects) {
  const std::lock_guard guard(watched_sources_mutex);
  const auto entry = watched_sources().find(&context);
  if (entry == watched_sources().end()) return;
  for (const auto& [checksum, rank, call] : entry->second) {
    if (!selects(rank)) continue;
    const std::string whose = fmt::format("{} to PE {}", call.name, rank);
    if (const auto complaint = complaint_about(checksum, whose, call.caller))
      fail("{}", *complaint);
  }
  std::erase_if(entry->second, [&](const WatchedSource& source) { return selects(source.rank); });
  if (!entry->second.empty()) return;
  watched_sources().erase(entry);
  context.count_as_outstanding(-1);
}

}  // namespace isomer::rma
