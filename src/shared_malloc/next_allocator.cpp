#include "shared_malloc/next_allocator.hpp"

#include <dlfcn.h>

#include <utility>

namespace isomer::shared_malloc {
namespace {

template <class Function>
void find_next(Function*& function, const char* name) noexcept {
  function = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

/// False inside the search itself. Before glibc 2.34 `dlsym` asks for memory, but does without.
bool find_next_allocator() noexcept {
  static bool has_begun = false;
  if (std::exchange(has_begun, true)) return false;
  NextAllocator found{};
  find_next(found.malloc, "malloc");
  find_next(found.calloc, "calloc");
  find_next(found.realloc, "realloc");
  find_next(found.free, "free");
  find_next(found.aligned_alloc, "aligned_alloc");
  find_next(found.memalign, "memalign");
  find_next(found.posix_memalign, "posix_memalign");
  find_next(found.valloc, "valloc");
  find_next(found.malloc_usable_size, "malloc_usable_size");
  next_allocator = found;
  return true;
}

template <auto member, class Result, class... Arguments>
Result find_and_call(Arguments... arguments) noexcept {
  return find_next_allocator() ? (next_allocator.*member)(arguments...) : Result();
}

const void* library_with_next(const char* name) noexcept {
  Dl_info library{};
  dladdr(dlsym(RTLD_NEXT, name), &library);
  return library.dli_fbase;
}

}  // namespace

constinit NextAllocator next_allocator{
    find_and_call<&NextAllocator::malloc>,
    find_and_call<&NextAllocator::calloc>,
    find_and_call<&NextAllocator::realloc>,
    find_and_call<&NextAllocator::free>,
    find_and_call<&NextAllocator::aligned_alloc>,
    find_and_call<&NextAllocator::memalign>,
    find_and_call<&NextAllocator::posix_memalign>,
    find_and_call<&NextAllocator::valloc>,
    find_and_call<&NextAllocator::malloc_usable_size>,
};

bool next_is_the_c_library() noexcept {
  return library_with_next("malloc") == library_with_next("gnu_get_libc_version");
}

}  // namespace isomer::shared_malloc
