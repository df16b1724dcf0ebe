#include "flags.hpp"

#include <algorithm>
#include <cctype>

namespace isomer::wrapper {
namespace {

bool is_plain(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
         std::string_view("-_+=/.,:@%").find(letter) != std::string_view::npos;
}

std::string quoted_word(std::string_view word) {
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string text;
  for (const std::string_view option : {"-I", "-L", "-Wl,"}) {
    if (word.starts_with(option)) text = option;
  }
  word.remove_prefix(text.size());
  text += '"';
  for (const char letter : word) {
    if (letter == '"' || letter == '\\' || letter == '$' || letter == '`') text += '\\';
    text += letter;
  }
  return text + '"';
}

}  // namespace

Words compile_flags(const Installation& installation) { return {"-I" + installation.headers}; }

Words link_flags(const Installation& installation, Face face) {
  Words flags{"-L" + installation.libraries};
  append(flags, run_path_flags(installation));
  append(flags, library_flags(face));
  return flags;
}

Words run_path_flags(const Installation& installation) {
  const std::string& folder = installation.libraries;
  if (folder.find(',') == std::string::npos) return {"-Wl,-rpath," + folder};
  return {"-Xlinker", "-rpath=" + folder};
}

Words library_names(Face face) {
  if (face == Face::shmem) return {"isomer", "mpi_abi"};
  if (face == Face::mpi) return {"mpi_abi", "isomer"};
  return {"mpifort_abi", "mpi_abi", "isomer"};
}

Words library_flags(Face face) {
  Words flags;
  for (const std::string& name : library_names(face)) flags.push_back("-l" + name);
  flags.insert(flags.end() - 1, "-Wl,--push-state,--as-needed");
  flags.emplace_back("-Wl,--pop-state");
  return flags;
}

std::string quoted(const Words& words) {
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    line += quoted_word(word);
  }
  return line;
}

}  // namespace isomer::wrapper
