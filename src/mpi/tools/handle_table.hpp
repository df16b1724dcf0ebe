// The tool interface's handles are numbers, and none is given twice, whatever its kind. So a handle
// that is null, freed or of another kind is always caught.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <utility>

#include "mpi/tools/tool_call.hpp"

namespace isomer::mpi::tools {

/// Starts above every predefined handle.
inline std::atomic<std::uintptr_t> next_tool_handle{0x1000};

template <class Handle>
Handle fresh_handle() noexcept {
  // Relaxed: the number need only be unique.
  return reinterpret_cast<Handle>(next_tool_handle.fetch_add(1, std::memory_order_relaxed));
}

/// Its owner does the locking. `invalid` is the code for a handle that is not in it.
template <class Handle, class Value, int invalid = MPI_T_ERR_INVALID_HANDLE>
class HandleTable {
 public:
  Handle add(Value value) {
    return entries_.emplace(fresh_handle<Handle>(), std::move(value)).first->first;
  }

  Value& at(Handle handle) {
    const auto entry = entries_.find(handle);
    if (entry == entries_.end()) refuse(invalid);
    return entry->second;
  }

  void remove(Handle handle) {
    if (entries_.erase(handle) == 0) refuse(invalid);
  }

  void clear() noexcept { entries_.clear(); }

  auto begin() noexcept { return entries_.begin(); }
  auto end() noexcept { return entries_.end(); }

 private:
  std::map<Handle, Value> entries_;
};

}  // namespace isomer::mpi::tools
