// oshcc, mpicc, mpifort and their kin: run the compiler with Isomer's headers and libraries.
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "flags.hpp"
#include "settings/settings.hpp"
#include "settings/values.hpp"

namespace isomer::wrapper {
namespace {

constexpr std::string_view help =
    "Usage: {} [COMPILER ARGUMENT]...\n"
    "Compiles and links OpenSHMEM and MPI programs, with ISOMER_CC for C, ISOMER_CXX for C++\n"
    "and ISOMER_FC for Fortran.\n\n"
    "  -show             print the command instead of running it\n"
    "  --showme:compile  print the flags for compiling\n"
    "  --showme:link     print the flags for linking\n"
    "  --showme:version  print Isomer's version (--version is the compiler's)\n";

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

Face face_of(std::string_view name) {
  if (name.starts_with("mpif")) return Face::fortran;
  return name.starts_with("mpi") ? Face::mpi : Face::shmem;
}

/// A setting is the path of a program, spaces and all, or else words such as "ccache gcc".
Words compiler_for(std::string_view name) {
  const auto has = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  const bool is_cxx = has("++") || has("cxx") || has("CC");
  const std::string& command = face_of(name) == Face::fortran ? settings().fortran_compiler
                               : is_cxx                       ? settings().cxx_compiler
                                                              : settings().c_compiler;
  if (access(command.c_str(), X_OK) == 0) return {command};
  Words words;
  for (std::string_view rest = command; !rest.empty();) {
    words.emplace_back(rest.substr(0, rest.find_first_of(" \t")));
    rest = trimmed(rest.substr(words.back().size()));
  }
  return words;
}

/// Build systems ask with one dash or two.
std::string_view query_in(std::string_view word) {
  if (word.starts_with("--")) word.remove_prefix(1);
  return word == "-show" || word == "-showme" || word.starts_with("-showme:") ? word : "";
}

std::string answer(std::string_view query, const Installation& installation, Face face) {
  if (query == "-showme:compile") return quoted(compile_flags(installation));
  if (query == "-showme:link") return quoted(link_flags(installation, face));
  if (query == "-showme:version") return "Isomer " ISOMER_VERSION;
  fail("there is no query '-{}'; there are --showme:compile, :link and :version", query);
}

void run_compiler(std::string_view name, Words arguments) {
  if (arguments == Words{"--help"}) return fmt::print(help, name);
  const Installation installation = find_installation();
  const Face face = face_of(name);
  for (const std::string& word : arguments) {
    if (query_in(word).starts_with("-showme:")) {
      return fmt::print("{}\n", answer(query_in(word), installation, face));
    }
  }
  const bool only_show =
      std::erase_if(arguments, [](const std::string& word) { return !query_in(word).empty(); }) > 0;

  // Ours come first, so that another MPI's folder among the arguments cannot supply mpi.h.
  Words command = compiler_for(name);
  append(command, compile_flags(installation));
  // With mpif.h, one file passes buffers of several types to the same procedure.
  if (face == Face::fortran) command.emplace_back("-fallow-argument-mismatch");
  append(command, arguments);
  if (!stops_before_linking(arguments) && (only_show || names_an_input(arguments))) {
    append(command, link_flags(installation, face));
  }
  if (only_show) return fmt::print("{}\n", quoted(command));
  // Queries are answered all the same, or a build system would go on to look for another MPI.
  if (face == Face::fortran && access((installation.headers + "/mpif.h").c_str(), F_OK) != 0) {
    fail(
        "this Isomer was built without its Fortran bindings: install gfortran, and build it in a "
        "new folder");
  }
  execvp(command[0].c_str(), pointers_to(command).data());
  const int error = errno;
  throw CannotRun(command[0], error);
}

}  // namespace
}  // namespace isomer::wrapper

int main(int argc, char** argv) {
  const std::string_view name = program_invocation_short_name;
  try {
    isomer::wrapper::run_compiler(name, {argv + 1, argv + argc});
    isomer::finish_output();
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", name, error.what());
    return isomer::exit_status_for(error);
  }
}
