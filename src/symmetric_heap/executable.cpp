#include "symmetric_heap/executable.hpp"

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>

#include <algorithm>
#include <functional>
#include <span>
#include <string_view>

#include "symmetric_heap/segment.hpp"
#include "util/hash.hpp"

namespace isomer {
namespace {

Bytes between(std::uintptr_t start, std::uintptr_t end) noexcept {
  return {reinterpret_cast<std::byte*>(start), end - start};  // NOLINT(performance-no-int-to-ptr)
}

/// The linker's own hash of the program. Empty if it was not asked to make one.
ConstBytes build_id_in(ConstBytes notes, std::size_t alignment) noexcept {
  while (notes.size() >= sizeof(ElfW(Nhdr))) {
    const auto note = load_unaligned<ElfW(Nhdr)>(notes.data());
    const std::size_t start = round_up(sizeof note + note.n_namesz, alignment);
    if (!fits(start, note.n_descsz, notes.size())) break;
    if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof ELF_NOTE_GNU) {
      return notes.subspan(start, note.n_descsz);
    }
    notes = notes.subspan(std::min(round_up(start + note.n_descsz, alignment), notes.size()));
  }
  return {};
}

}  // namespace

dl_phdr_info main_program() noexcept {
  dl_phdr_info first{};
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t /*size*/, void* result) {
        *static_cast<dl_phdr_info*>(result) = *object;
        return 1;
      },
      &first);
  return first;
}

std::uint64_t executable_identity() {
  const dl_phdr_info program = main_program();
  const std::span headers(program.dlpi_phdr, program.dlpi_phnum);
  std::size_t loaded_size = 0;
  for (const auto& header : headers) {
    if (header.p_type == PT_LOAD) loaded_size = header.p_offset + header.p_filesz;
    if (header.p_type != PT_NOTE) continue;
    const std::uintptr_t start = program.dlpi_addr + header.p_vaddr;
    const ConstBytes id = build_id_in(between(start, start + header.p_memsz),
                                      std::max<std::size_t>(header.p_align, 4));
    if (!id.empty()) return quick_hash_of(id);
  }
  // From the file, since a debugger and the loader change what is in memory.
  const Descriptor file(open("/proc/self/exe", O_RDONLY | O_CLOEXEC));
  void* const start = mmap(nullptr, loaded_size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (start == MAP_FAILED) return quick_hash_of(std::as_bytes(headers));
  const Mapping loaded(bytes_at(start, loaded_size));
  return quick_hash_of(ConstBytes(loaded.start(), loaded.size()).subspan(sizeof(ElfW(Ehdr))));
}

std::vector<ExecutablePart> executable_parts() {
  const dl_phdr_info program = main_program();
  const std::span headers(program.dlpi_phdr, program.dlpi_phnum);
  const auto relro = std::ranges::find(headers, PT_GNU_RELRO, &ElfW(Phdr)::p_type);

  std::vector<ExecutablePart> parts;
  for (const auto& header : headers) {
    if (header.p_type != PT_LOAD) continue;
    const std::uintptr_t first = program.dlpi_addr + header.p_vaddr;
    const std::uintptr_t start = round_down(first, page_size());
    const std::uintptr_t end = round_up(first + header.p_memsz, page_size());
    const std::uintptr_t file_end = round_up(first + header.p_filesz, page_size());

    std::uintptr_t writable_start = (header.p_flags & PF_W) != 0 ? start : end;
    if (relro != headers.end() && fits(relro->p_vaddr - header.p_vaddr, 0, header.p_memsz)) {
      const std::uintptr_t relro_end = program.dlpi_addr + relro->p_vaddr + relro->p_memsz;
      writable_start = std::clamp(round_down(relro_end, page_size()), writable_start, end);
    }
    if (start < writable_start) {
      parts.push_back({between(start, writable_start), false, writable_start - start});
    }
    if (writable_start < end) {
      parts.push_back({between(writable_start, end), true,
                       std::max(file_end, writable_start) - writable_start});
    }
  }
  std::stable_partition(parts.begin(), parts.end(),
                        [](const ExecutablePart& part) { return part.writable; });
  return parts;
}

}  // namespace isomer
