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
  const std::string& folder = installation.libraries;
  Words flags{"-L" + folder};
  if (folder.find(',') == std::string::npos) {
    flags.push_back("-Wl,-rpath," + folder);
  } else {
    flags.insert(flags.end(), {"-Xlinker", "-rpath=" + folder});
  }
  if (face == Face::fortran) flags.emplace_back("-lmpifort_abi");
  const bool is_mpi = face != Face::shmem;
  flags.insert(flags.end(), {is_mpi ? "-lmpi_abi" : "-lisomer", "-Wl,--push-state,--as-needed",
                             is_mpi ? "-lisomer" : "-lmpi_abi", "-Wl,--pop-state"});
  return flags;
}

bool stops_before_linking(const Words& arguments) {
  const Words stops{"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"};
  return std::ranges::find_first_of(arguments, stops) != arguments.end();
}

bool names_an_input(const Words& arguments) {
  return std::ranges::any_of(arguments, [](const std::string& word) {
    return !word.starts_with('-') || word == "-" || word.starts_with("-l");
  });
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
