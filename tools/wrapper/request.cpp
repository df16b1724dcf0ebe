#include "request.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "settings/settings.hpp"
#include "settings/values.hpp"

namespace isomer::wrapper {
namespace {

constexpr std::pair<std::string_view, Query> queries[] = {
    // MPICH's
    {"-show", Query::command},
    {"-compile-info", Query::compile_command},
    {"-compile_info", Query::compile_command},
    {"-link-info", Query::link_command},
    {"-link_info", Query::link_command},
    {"-show-compile-info", Query::compile_flags},
    {"-show-link-info", Query::link_flags},
    // Open MPI's
    {"-showme", Query::command},
    {"-showme:command", Query::compiler},
    {"-showme:compile", Query::compile_flags},
    {"-showme:link", Query::link_flags},
    {"-showme:incdirs", Query::header_folder},
    {"-showme:libdirs", Query::library_folder},
    {"-showme:libs", Query::libraries},
    {"-showme:version", Query::version},
    {"-showme:help", Query::help},
};

Query query_in(std::string_view word) {
  // Build systems ask with one dash or two.
  const std::string_view option = word.substr(word.starts_with("--") ? 1 : 0);
  for (const auto& [name, query] : queries) {
    if (option == name) return query;
  }
  if (option.starts_with("-showme:")) fail("there is no query '{}'; --help lists them", word);
  return Query::none;
}

bool names_a_compiler(std::string_view word) {
  return std::ranges::any_of(Words{"-cc=", "-cxx=", "-CC=", "-fc=", "-f77=", "-f90="},
                             [&](const std::string& option) { return word.starts_with(option); });
}

Face face_of(std::string_view name) {
  if (name.starts_with("mpif")) return Face::fortran;
  return name.starts_with("mpi") ? Face::mpi : Face::shmem;
}

const std::string& compiler_setting(std::string_view name) {
  if (face_of(name) == Face::fortran) return settings().fortran_compiler;
  const auto has = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  return has("++") || has("cxx") || has("CC") ? settings().cxx_compiler : settings().c_compiler;
}

/// A compiler is the path of a program, spaces and all, or else words such as "ccache gcc".
Words compiler_words(const std::string& compiler) {
  if (access(compiler.c_str(), X_OK) == 0) return {compiler};
  Words words;
  for (std::string_view rest = trimmed(compiler); !rest.empty();) {
    words.emplace_back(rest.substr(0, rest.find_first_of(" \t")));
    rest = trimmed(rest.substr(words.back().size()));
  }
  return words;
}

}  // namespace

Request read_request(std::string_view name, const Words& arguments) {
  Request request{face_of(name), Query::none, compiler_words(compiler_setting(name)), {}};
  for (const std::string& word : arguments) {
    if (const Query query = query_in(word); query != Query::none) {
      request.query = query;
    } else if (names_a_compiler(word)) {
      request.compiler = compiler_words(word.substr(word.find('=') + 1));
      if (request.compiler.empty()) fail("'{}' names no compiler", word);
    } else {
      request.arguments.push_back(word);
    }
  }
  if (arguments == Words{"--help"}) request.query = Query::help;
  return request;
}

}  // namespace isomer::wrapper
