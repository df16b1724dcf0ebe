// Files that are installed with the runtime.
#pragma once

#include <dlfcn.h>

#include <filesystem>

namespace isomer {

/// That of the library which calls it.
[[gnu::visibility("hidden")]] inline std::filesystem::path library_folder() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&library_folder), &library);
  return std::filesystem::path(library.dli_fname).parent_path();
}

/// A part of the runtime that is loaded only when it is needed, and never unloaded. Null if it
/// cannot be, with the reason in `dlerror`.
[[gnu::visibility("hidden")]] inline void* open_module(const char* file) {
  return dlopen((library_folder() / file).c_str(), RTLD_NOW | RTLD_LOCAL);
}

}  // namespace isomer
