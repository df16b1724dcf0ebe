// The wrappers, the pkg-config files and `isomer`, in a copy that was installed and then moved.
#include <gmock/gmock.h>

#include "support/folders.hpp"
#include "support/installed.hpp"
#include "support/run_job.hpp"

namespace {

using namespace testing_support;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* both_faces_source = R"(
#include <mpi.h>
#include <shmem.h>
int main(void) {
  shmem_init();
  MPI_Init(0, 0);
  int rank = -1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const int agree = rank == shmem_my_pe() && shmem_n_pes() == 2;
  MPI_Finalize();
  shmem_finalize();
  return !agree;
}
)";

class Installed : public testing::Test {
 protected:
  void SetUp() override {
    write_file(folder.path() / "both.c", both_faces_source);
    write_file(folder.path() / "one.c", "#include <mpp/shmem.h>\nint main(void) { shmem_init(); }");
  }

  /// Runs in the scratch folder, with the installed tools first in PATH.
  JobResult shell(const std::string& script) const {
    return run_command(
        {"sh", "-ec", R"(cd "$0"; PATH="$1/bin:$PATH"; )" + script, folder.path(), prefix},
        {.env = {"ISOMER_CC", "ISOMER_CXX", "LD_LIBRARY_PATH"}});
  }

  ScratchFolder folder;
  std::string prefix = installed_prefix();
};

TEST_F(Installed, AWrapperOfEitherFaceBuildsAProgramThatUsesBoth) {
  const JobResult result = shell(
      "oshcc -Werror -c both.c; oshcc both.o -o c; mpiexec -n 2 ./c;"
      "mpicxx -x c++ both.c -o cxx; mpirun -n 2 ./cxx");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.err, "");
}

TEST_F(Installed, AddressSanitizerReportsTheProgramsLeaksAlone) {
  write_file(
      folder.path() / "leak.c",
      "#include <shmem.h>\n#include <stdlib.h>\n"
      "int main(void) { shmem_init(); for (int i = 0; i < 9; ++i) if (!malloc(5)) abort(); }");
  const JobResult clean = shell("oshcc -fsanitize=address both.c -o clean; oshrun -n 2 ./clean");
  EXPECT_EQ(clean.status, 0) << clean;
  EXPECT_EQ(clean.err, "");
  const JobResult leaky = shell("oshcc -fsanitize=address leak.c -o leak; oshrun -n 1 ./leak");
  EXPECT_THAT(leaky.err, HasSubstr("LeakSanitizer: detected memory leaks")) << leaky;
}

TEST_F(Installed, AnOpenShmemProgramDoesNotLoadMpi) {
  const JobResult result = shell(R"sh(eval "$(oshcc -show one.c -o one)"; ldd ./one)sh");
  EXPECT_THAT(result.out, HasSubstr("libisomer.so.1 => " + prefix)) << result;
  EXPECT_THAT(result.out, Not(HasSubstr("libmpi_abi")));
}

TEST_F(Installed, APlainCompilerFindsTheHeadersAndLibrariesInThePrefix) {
  const JobResult result = shell(R"sh(
    cc -I"$1/include" -c one.c
    cc -I"$1/include" both.c -o plain -L"$1/lib" -Wl,-rpath,"$1/lib" -lmpi -lisomer
    oshrun -n 2 ./plain; readelf -d plain)sh");
  EXPECT_THAT(result.out, HasSubstr("[libmpi_abi.so.1]")) << result;
}

TEST_F(Installed, APlainFortranCompilerDoesSoToo) {
  if (!has_fortran()) GTEST_SKIP() << "Isomer was built without gfortran";
  const JobResult result = shell(R"sh(
    for way in 'use mpi' 'use mpi_f08' 'include "mpif.h"'; do
      printf '%s\n' "$way" 'call MPI_Init(i)' 'print "(i0)", MPI_VERSION' 'call MPI_Finalize(i)' end >a.f90
      gfortran -I"$1/include" a.f90 -L"$1/lib" -Wl,-rpath,"$1/lib" -lmpifort -lmpi
      ./a.out
    done)sh");
  EXPECT_EQ(result.out, "5\n5\n5\n") << result;
}

TEST_F(Installed, EitherHeaderGivesTheVersion) {
  for (const std::string header : {"mpi.h", "shmem.h"}) {
    const JobResult result = shell(
        "echo ISOMER_VERSION ISOMER_VERSION_MAJOR . ISOMER_VERSION_MINOR . ISOMER_VERSION_PATCH |"
        "mpicc -E -P -include " +
        header + " - | tail -n 1 | tr -d ' '");
    EXPECT_EQ(result.out, "\"" ISOMER_VERSION "\"" ISOMER_VERSION "\n") << header;
  }
}

// Build systems choose the order of the folders, so ours may come first.
TEST_F(Installed, TheHeaderFolderHoldsOnlyTheStandardNames) {
  EXPECT_EQ(shell(R"(LC_ALL=C ls "$1/include/isomer" | grep -vE '^mpi(f.h|.*mod)$' | xargs)").out,
            "isomer mpi.h mpp pshmem.h shmem.h shmemx.h\n");
}

TEST_F(Installed, AProjectsHeadersAndOursDoNotHideEachOther) {
  const JobResult result = shell(R"sh(
    mkdir -p own/shmem named
    for name in types.h version.h shmem/types.h; do echo '#error not ours' >own/$name; done
    oshcc -Iown -c both.c
    echo 'int mine;' >named/shmem.h
    printf '#include <mpi.h>\n#include <shmem.h>\nint* use = &mine;' | mpicc -Iown -I named -xc -c -
  )sh");
  EXPECT_EQ(result.status, 0) << result;
}

// As the CFLAGS and LDFLAGS of a conda environment that holds MPICH do.
TEST_F(Installed, AnotherMpisFoldersAmongTheArgumentsSupplyNothing) {
  const JobResult result = shell(R"sh(
    mkdir other; echo '#error not ours' >other/mpi.h
    cc -shared -xc /dev/null -Wl,-soname,libmpi_abi.so.1 -o other/libmpi_abi.so.1
    ln -s libmpi_abi.so.1 other/libmpi_abi.so; ln -s libmpi_abi.so.1 other/libmpi.so
    echo -Iother -Lother >response
    for flags in '-Iother -Lother' '-I other -L other -lmpi' @response; do
      mpicc -Wl,-rpath,"$0/other" $flags both.c -o both
      oshrun -n 2 ./both
    done)sh");
  EXPECT_EQ(result.status, 0) << result;
}

TEST_F(Installed, OurFoldersFollowTheProjectsAndPrecedeAnotherMpis) {
  const JobResult result = shell(
      "mkdir other; touch other/mpi.h other/libmpi.so;"
      "mpicc -cc=echo -Ia -Iother -Ib -La -Lother -Lb x.c");
  EXPECT_THAT(result.out, StartsWith("-Wl,-rpath," + prefix + "/lib -Ia -I" + prefix +
                                     "/include/isomer -Iother -Ib -La -L" + prefix +
                                     "/lib -Lother -Lb x.c -lmpi_abi"));
}

TEST_F(Installed, EachNameChoosesItsLanguageAndFace) {
  for (const std::string name :
       {"oshcc", "oshc++", "oshcxx", "oshCC", "mpicc", "mpic++", "mpicxx"}) {
    const std::string command = shell(name + " -show").out;
    EXPECT_THAT(command, StartsWith(name.ends_with("cc") ? "cc " : "c++ "));
    EXPECT_THAT(command, HasSubstr(name.starts_with("mpi") ? "-lmpi_abi -Wl,--push"
                                                           : "-lisomer -Wl,--push"));
  }
}

TEST_F(Installed, NothingIsLinkedUnlessTheCompilerLinks) {
  const std::string headers = "-I" + prefix + "/include/isomer ";
  for (const std::string arguments : {"-c a.c", "-E a.c", "-MM a.c", "-S a.c", "-v"}) {
    EXPECT_EQ(shell("ISOMER_CC=echo mpicc " + arguments).out, headers + arguments + '\n');
  }
  EXPECT_THAT(shell("ISOMER_CC=echo mpicc -MD a.c").out, HasSubstr("-lmpi_abi"));
}

TEST_F(Installed, AnswersBuildSystems) {
  EXPECT_EQ(shell("mpicc --showme:compile").out, "-I\"" + prefix + "/include/isomer\"\n");
  EXPECT_THAT(shell("mpicc -showme:link").out, HasSubstr("-Wl,\"-rpath," + prefix));
  EXPECT_EQ(shell("mpicc --showme:version").out, "Isomer " ISOMER_VERSION "\n");
  EXPECT_EQ(shell("mpicc --showme:nonsense").status, 1);
  EXPECT_EQ(shell("mpicxx --showme:command").out, "c++\n");
  EXPECT_EQ(shell("mpicc --showme:incdirs").out, '"' + prefix + "/include/isomer\"\n");
  EXPECT_EQ(shell("mpicc --showme:libdirs").out, '"' + prefix + "/lib\"\n");
  EXPECT_EQ(shell("mpifort --showme:libs").out, "mpifort_abi mpi_abi isomer\n");
  EXPECT_EQ(shell("mpicc --showme:help").out, shell("mpicc --help").out);
}

TEST_F(Installed, AnswersAsMpichsWrappersDo) {
  EXPECT_EQ(shell("mpicc -show-compile-info").out, shell("mpicc --showme:compile").out);
  EXPECT_EQ(shell("mpicc -show-link-info").out, shell("mpicc --showme:link").out);
  EXPECT_EQ(shell("mpicc -compile_info").out, "cc -I\"" + prefix + "/include/isomer\"\n");
  const JobResult result = shell(R"sh(
    eval "$(mpicc -compile-info) -c both.c"
    eval "$(mpicc -link-info both.o -o both)"
    oshrun -n 2 ./both)sh");
  EXPECT_EQ(result.status, 0) << result;
}

TEST_F(Installed, AnOptionOverridesTheCompilerSetting) {
  EXPECT_EQ(shell("ISOMER_CC=false mpicc -c '-cc=echo a' x").out,
            "a -I" + prefix + "/include/isomer -c x\n");
  for (const std::string call : {"mpicxx -cxx=", "mpifort -fc=", "mpif77 -f77=", "mpif90 -f90="}) {
    EXPECT_THAT(shell(call + "mine -show").out, StartsWith("mine -"));
  }
  EXPECT_EQ(shell("mpicc -cc= x.c").err, "mpicc: '-cc=' names no compiler\n");
}

TEST_F(Installed, TheCompilerIsASetting) {
  EXPECT_THAT(shell("ISOMER_CXX='echo  a b' oshc++ -c x").out, StartsWith("a b -I"));
  EXPECT_THAT(shell(R"(ln -s /bin/echo my-cc; ISOMER_CC="$0/my-cc" oshcc -c x)").out,
              StartsWith("-I"));
  EXPECT_EQ(shell("ISOMER_CC=false oshcc -c x").status, 1);
  const JobResult missing = shell("ISOMER_CC=no-such-cc mpicc -c x");
  EXPECT_EQ(missing.status, 127);
  EXPECT_EQ(missing.err, "mpicc: cannot run 'no-such-cc': No such file or directory\n");
}

TEST_F(Installed, PkgConfigBuildsAProgram) {
  const JobResult result = shell(R"sh(
    export PKG_CONFIG_PATH="$(dirname "$(find "$1" -name isomer.pc)")"
    ln -s "$1" prefix
    cc both.c -o configured $(pkg-config --define-variable=prefix=prefix --cflags --libs isomer isomer-mpi)
    oshrun -n 2 ./configured)sh");
  EXPECT_EQ(result.status, 0) << result;
}

TEST_F(Installed, InfoShowsPathsAndValues) {
  const JobResult result = shell("ISOMER_UNEXPECTED_BUDGET=.5g ISOMER_POLING=fair isomer info");
  EXPECT_THAT(result.out, HasSubstr(prefix + "/include/isomer\n"));
  EXPECT_THAT(result.out, testing::ContainsRegex("ISOMER_UNEXPECTED_BUDGET +512MiB\n"));
  EXPECT_THAT(result.err, HasSubstr("the nearest is ISOMER_POLLING"));
  EXPECT_THAT(shell("UCX_TLS=tcp UCX_NET_DEVICES=lo ISOMER_NETWORK=messages isomer info").out,
              HasSubstr("Between hosts\n  TCP on lo, by messages\n"));
  EXPECT_THAT(shell("ISOMER_LANES=many isomer info").err, HasSubstr("ISOMER_LANES is 'many'"));
  EXPECT_EQ(shell("isomer nonsense").status, 2);
}

}  // namespace
