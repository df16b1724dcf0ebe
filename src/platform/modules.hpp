// Parts of the runtime that are loaded only when they are needed.
#pragma once

#include <dlfcn.h>

#include <string>

namespace isomer {

/// A module lies beside the library that loads it, and is never unloaded. Null if it cannot be
/// loaded, with the reason in `dlerror`.
[[gnu::visibility("hidden")]] inline void* open_module(const char* file) {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&open_module), &library);
  const std::string path = library.dli_fname;
  return dlopen((path.substr(0, path.rfind('/') + 1) + file).c_str(), RTLD_NOW | RTLD_LOCAL);
}

}  // namespace isomer
