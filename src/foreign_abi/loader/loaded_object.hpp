// What the dynamic section of a program or library says, once the dynamic linker has mapped it.
#pragma once

#include <link.h>

#include <span>
#include <string_view>

namespace isomer::loader {

class LoadedObject {
 public:
  explicit LoadedObject(const link_map& map) noexcept : map_(map) {
    ElfW(Addr) first = 0;
    std::size_t size = 0;
    for (const ElfW(Dyn)* entry = map.l_ld; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag == DT_STRTAB) first = entry->d_un.d_ptr;
      if (entry->d_tag == DT_FLAGS) has_static_tls_ = (entry->d_un.d_val & DF_STATIC_TLS) != 0;
      if (entry->d_tag == DT_STRSZ) size = entry->d_un.d_val;
    }
    // The linker has added the base, unless the section is read-only.
    strings_ = {reinterpret_cast<const char*>(first < map.l_addr ? first + map.l_addr : first),
                size};
  }

  /// The linker has none for the program itself.
  std::string_view name() const noexcept { return *map_.l_name != '\0' ? map_.l_name : "it"; }

  /// Of a library, with room to align it. A library's mapping starts with its ELF header.
  std::size_t static_tls_size() const noexcept {
    if (!has_static_tls_ || *map_.l_name == '\0' || map_.l_addr == 0) return 0;
    const auto& header = *reinterpret_cast<const ElfW(Ehdr)*>(map_.l_addr);
    const auto* const first = reinterpret_cast<const ElfW(Phdr)*>(map_.l_addr + header.e_phoff);
    for (const ElfW(Phdr) & segment : std::span(first, header.e_phnum)) {
      if (segment.p_type == PT_TLS) return segment.p_memsz + segment.p_align;
    }
    return 0;
  }

  template <class Visit>
  void for_each_needed_library(Visit visit) const {
    for (const ElfW(Dyn)* entry = map_.l_ld; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag == DT_NEEDED) visit(strings_.data() + entry->d_un.d_val);
    }
  }

  /// The first symbol that passes the test, whether it is defined here or needed. Null if none
  /// does.
  template <class Test>
  const char* find_name(Test test) const {
    for (std::size_t at = 0; at < strings_.size();) {
      const std::string_view name = &strings_[at];
      if (test(name)) return name.data();
      at += name.size() + 1;
    }
    return nullptr;
  }

 private:
  const link_map& map_;
  std::string_view strings_;
  bool has_static_tls_ = false;
};

}  // namespace isomer::loader
