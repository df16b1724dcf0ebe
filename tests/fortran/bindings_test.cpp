// The Fortran library, modules and wrappers as things to compile and link against.
#include <gmock/gmock.h>

#include "fortran/fixture.hpp"

namespace testing_support {
namespace {

using testing::HasSubstr;

TEST_F(Fortran, TheLibraryDefinesEveryProcedureThatTheModulesDeclare) {
  const std::string modules = build_root() / "src/fortran";
  const JobResult result = shell("cd '" + modules + R"sh('
    { sed -nE 's/^ *(subroutine|function) (\w+)\(.*/\2_/p' mpi.f90 mpi_f08.f90 | grep -v '_function\(_c\)\?_$'
      sed -nE 's/^ *(external|procedure\(\w+\)) :: (MPI_\w+)$/\2_/p' mpi.f90 mpi_f08.f90
    } | tr A-Z a-z | sort -u >"$0/declared"
    nm -D --defined-only libmpifort_abi.so | grep -oE ' p?mpix?_\w+' | cut -c2- | sort >"$0/defined"
    comm -23 "$0/declared" "$0/defined"
    grep -c . "$0/declared" >&2)sh");
  EXPECT_EQ(result.out, "");
  EXPECT_GT(std::stoi(result.err), 2000);
}

TEST_F(Fortran, TheModulesRefuseWrongArgumentsButNoBuffer) {
  const auto compiles = [](const std::string& module, const std::string& statements) {
    write_file(folder() / "one.f90",
               "use " + module + "\ninteger :: e, n(2, 2)\nreal :: x\n" + statements + "\nend\n");
    return shell(R"(gfortran -I"$1/include/isomer" -Wall -Werror -Wno-unused -c one.f90)").status ==
           0;
  };
  for (const char* module : {"mpi", "mpi_f08"}) {
    EXPECT_TRUE(compiles(module,
                         "call MPI_Send(n, 4, MPI_INTEGER, 0, 0, MPI_COMM_SELF, e)\n"
                         "call MPI_Send(x, 1, MPI_REAL, 0, 0, MPI_COMM_SELF, e)\n"
                         "call MPI_Send('text', 4, MPI_CHARACTER, 0, 0, MPI_COMM_SELF, e)"));
    EXPECT_FALSE(compiles(module, "call MPI_Comm_rank(MPI_COMM_SELF, x, e)"));
  }
  EXPECT_FALSE(compiles("mpi", "call MPI_Barrier(MPI_COMM_SELF)"));
  EXPECT_FALSE(compiles("mpi_f08", "call MPI_Barrier(MPI_INTEGER)"));
}

TEST_F(Fortran, AProfilerReplacesAProcedureAndCallsItsTwin) {
  write_file(folder() / "profiled.f90", R"(
subroutine MPI_Barrier_f08(comm, ierror)
  use mpi_f08, only: MPI_Comm, PMPI_Barrier
  type(MPI_Comm), intent(in) :: comm
  integer, optional, intent(out) :: ierror
  print '(a)', 'seen'
  call PMPI_Barrier(comm, ierror)
end
use mpi_f08
call MPI_Init()
call MPI_Barrier(MPI_COMM_WORLD)
call MPI_Finalize()
end)");
  EXPECT_EQ(shell("mpifort profiled.f90 -o profiled; oshrun -n 2 ./profiled").out, "seen\nseen\n");
}

// As Python loads the modules that f2py builds.
TEST_F(Fortran, PluginsThatCannotSeeEachOtherShareTheSentinels) {
  write_file(folder() / "plugin.f90", R"(
integer function summed() bind(c)
  use mpi
  summed = 7
  call MPI_Allreduce(MPI_IN_PLACE, summed, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierror)
end)");
  const std::string host = compiled("mpicc", "plugin_host", R"(
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
int main(int argc, char** argv) {
  MPI_Init(0, 0);
  for (int i = 1; i < argc; ++i)
    printf("%d\n", ((int (*)(void))dlsym(dlopen(argv[i], RTLD_NOW | RTLD_LOCAL), "summed"))());
  return MPI_Finalize();
})");
  const JobResult result =
      shell("mpifort -shared -fPIC plugin.f90 -o one.so; cp one.so other.so; oshrun -n 2 " + host +
            " ./one.so ./other.so");
  EXPECT_EQ(result.out, "14\n14\n14\n14\n") << result;
}

TEST_F(Fortran, ACopyWithoutTheBindingsSaysSoAndStillNamesItsOwnLibrary) {
  const std::string bare =
      R"(rm -rf bare; cp -a "$1" bare; rm bare/include/isomer/mpif.h; bare/bin/mpif90 )";
  const JobResult refused = shell(bare + "-c any.f90");
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("built without its Fortran bindings: install gfortran"));
  EXPECT_THAT(shell(bare + "--showme:link").out, HasSubstr("-lmpifort_abi"));
}

}  // namespace
}  // namespace testing_support
