// oshcc, mpicc, mpifort and their kin: run the compiler with Isomer's headers and libraries.
#include <unistd.h>

#include <cstdio>

#include "command.hpp"
#include "flags.hpp"

namespace isomer::wrapper {
namespace {

constexpr std::string_view help =
    "Usage: {} [COMPILER ARGUMENT]...\n"
    "Compiles and links OpenSHMEM and MPI programs, with ISOMER_CC for C, ISOMER_CXX for C++\n"
    "and ISOMER_FC for Fortran.\n\n"
    "  -cc=COMPILER        run this compiler; also -cxx=, -fc=, -f77= and -f90=\n"
    "  -show, --showme     print the command instead of running it\n"
    "  -compile-info       print the command for compiling\n"
    "  -link-info          print the command for linking\n"
    "  --showme:command    print the compiler\n"
    "  --showme:compile    print the flags for compiling; also -show-compile-info\n"
    "  --showme:link       print the flags for linking; also -show-link-info\n"
    "  --showme:incdirs    print the folder of the headers\n"
    "  --showme:libdirs    print the folder of the libraries\n"
    "  --showme:libs       print the names of the libraries\n"
    "  --showme:version    print Isomer's version (--version is the compiler's)\n"
    "  --showme:help       print this help";

Words whole_command(const Request& request, const Installation& installation) {
  return (links(request) ? link_command : compile_command)(request, installation);
}

std::string answer(std::string_view name, const Request& request,
                   const Installation& installation) {
  switch (request.query) {
    case Query::compile_command: return quoted(compile_command(request, installation));
    case Query::link_command: return quoted(link_command(request, installation));
    case Query::compiler: return quoted(request.compiler);
    case Query::compile_flags: return quoted(compile_flags(installation));
    case Query::link_flags: return quoted(link_flags(installation, request.face));
    case Query::header_folder: return quoted({installation.headers});
    case Query::library_folder: return quoted({installation.libraries});
    case Query::libraries: return quoted(library_names(request.face));
    case Query::version: return "Isomer " ISOMER_VERSION;
    case Query::help: return fmt::format(help, name);
    default: return quoted(whole_command(request, installation));
  }
}

void run_compiler(std::string_view name, const Words& arguments) {
  const Request request = read_request(name, arguments);
  const Installation installation = find_installation();
  if (request.query != Query::none) return fmt::print("{}\n", answer(name, request, installation));

  // Queries are answered all the same, or a build system would go on to look for another MPI.
  if (request.face == Face::fortran &&
      access((installation.headers + "/mpif.h").c_str(), F_OK) != 0) {
    fail(
        "this Isomer was built without its Fortran bindings: install gfortran, and build it in a "
        "new folder");
  }
  const Words command = whole_command(request, installation);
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
