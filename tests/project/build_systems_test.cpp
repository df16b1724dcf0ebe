// The lines of docs/build-systems.md find Isomer, whatever other MPI the machine has.
#include <gtest/gtest.h>

#include <string>

#include "support/folders.hpp"
#include "support/installed.hpp"
#include "support/run_job.hpp"

namespace testing_support {
namespace {

constexpr const char* version_printer = R"(
#include <mpi.h>
#include <stdio.h>
int main(void) {
  char version[MPI_MAX_LIBRARY_VERSION_STRING];
  int length, rank;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Get_library_version(version, &length);
  if (rank == 1) printf("%s, ABI %d\n", version, MPI_ABI_VERSION);
  return MPI_Finalize();
}
)";

class BuildSystem : public testing::Test {
 protected:
  void add(const char* file, const char* text) const { write_file(project_.path() / file, text); }

  /// `script` must make build/app. It finds the installed copy in $PREFIX, and not in PATH.
  void expect_isomer_from(const std::string& tool, const std::string& script,
                          const std::string& output = "Isomer " ISOMER_VERSION ", ABI 1\n") const {
    if (run_command({"sh", "-c", "command -v " + tool}).status != 0) {
      GTEST_SKIP() << tool << " is not installed";
    }
    add("app.c", version_printer);
    const std::string setup = R"(cd "$0"; cp -a "$1" prefix; PREFIX=$PWD/prefix; mkdir build; )";
    const JobResult built =
        run_command({"sh", "-ec", setup + script, project_.path(), installed_prefix()},
                    {.env = {"CC", "FC", "CFLAGS", "LDFLAGS"}, .timeout = std::chrono::minutes(2)});
    ASSERT_EQ(built.status, 0) << built;
    const JobResult ran =
        run_job({"-n", "2", project_.path() / "build/app"}, {.env = {"LD_LIBRARY_PATH"}});
    EXPECT_EQ(ran.out, output) << ran;
  }

 private:
  ScratchFolder project_;
};

TEST_F(BuildSystem, CMakeFindsIsomer) {
  add("CMakeLists.txt", R"(
cmake_minimum_required(VERSION 3.10)
project(app C)
find_package(MPI 5.0 REQUIRED)
add_executable(app app.c)
target_link_libraries(app MPI::MPI_C))");
  expect_isomer_from("cmake", R"(
    cmake -B build -G Ninja -DMPI_HOME=$PREFIX
    grep "MPIEXEC_EXECUTABLE:FILEPATH=$PREFIX/" build/CMakeCache.txt
    ninja -C build)");
}

TEST_F(BuildSystem, CMakeFindsOpenShmemAndTheInstalledProgramRuns) {
  add("pes.c", R"(
#include <shmem.h>
#include <stdio.h>
int main(void) {
  shmem_init();
  if (shmem_my_pe() == 1) puts(SHMEM_VENDOR_STRING);
  shmem_finalize();
})");
  add("CMakeLists.txt", R"(
cmake_minimum_required(VERSION 3.19)
project(app C)
foreach(other 1.7 1.4...1.5 1.4...<1.6)
  find_package(OpenSHMEM ${other} QUIET)
  if(OpenSHMEM_FOUND)
    message(FATAL_ERROR "version ${other} was promised")
  endif()
endforeach()
find_package(OpenSHMEM 1.4 REQUIRED)
find_package(OpenSHMEM ${HEADER_VERSION} EXACT REQUIRED)
execute_process(COMMAND ${OpenSHMEM_LAUNCHER} --version OUTPUT_FILE ${CMAKE_BINARY_DIR}/launcher)
add_executable(app pes.c)
target_link_libraries(app OpenSHMEM::OpenSHMEM)
install(TARGETS app DESTINATION .))");
  expect_isomer_from("cmake", R"sh(
    mv prefix 'a prefix'; PREFIX="$PWD/a prefix"
    version=$(echo SHMEM_MAJOR_VERSION . SHMEM_MINOR_VERSION |
      "$PREFIX/bin/oshcc" -E -P -include shmem.h - | tail -n 1 | tr -d ' ')
    cmake -B work -G Ninja -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_INSTALL_PREFIX=build -DHEADER_VERSION=$version
    grep Isomer work/launcher
    ninja -C work install)sh",
                     "Isomer\n");
}

TEST_F(BuildSystem, MesonFindsIsomer) {
  add("meson.build", R"(
project('app', 'c')
executable('app', 'app.c', dependencies: dependency('mpi')))");
  // The pkg-config files name the configured prefix, from which this copy was moved.
  expect_isomer_from("meson", R"sh(
    sed -i "s|^prefix=.*|prefix=$PREFIX|" "$(find $PREFIX -name isomer-mpi.pc)"
    PATH=$PREFIX/bin:$PATH PKG_CONFIG_PATH=$(find $PREFIX -name meson) meson setup build
    ninja -C build)sh");
}

TEST_F(BuildSystem, AutoconfFindsIsomer) {
  add("configure.ac", R"(
AC_INIT([app], [1])
AC_PROG_CC
AC_CHECK_FUNC([MPI_Comm_f2c], [], [AC_MSG_ERROR([no MPI])])
AC_CONFIG_FILES([compile])
AC_OUTPUT)");
  add("compile.in", "@CC@ @CFLAGS@ app.c -o build/app @LIBS@");
  expect_isomer_from("autoconf", "autoconf; ./configure CC=$PREFIX/bin/mpicc; sh compile");
}

/// The program has a C half and a Fortran half, which exchange handles.
class FortranBuildSystem : public BuildSystem {
 protected:
  void SetUp() override {
    if (!has_fortran()) GTEST_SKIP() << "Isomer was built without gfortran";
    for (const char* file : {"checks.f90", "mixed.f90", "mixed.c"})
      add(file, read_file(source_root() / "tests/fortran/programs" / file).c_str());
  }
};

TEST_F(FortranBuildSystem, CMakeFindsIsomer) {
  add("CMakeLists.txt", R"(
cmake_minimum_required(VERSION 3.10)
project(app C Fortran)
find_package(MPI 5.0 REQUIRED)
if(NOT (MPI_Fortran_HAVE_F77_HEADER AND MPI_Fortran_HAVE_F90_MODULE AND MPI_Fortran_HAVE_F08_MODULE))
  message(FATAL_ERROR "an interface is missing")
endif()
add_executable(app checks.f90 mixed.f90 mixed.c)
target_link_libraries(app MPI::MPI_C MPI::MPI_Fortran))");
  expect_isomer_from("cmake", "cmake -B build -G Ninja -DMPI_HOME=$PREFIX; ninja -C build",
                     "passed\n");
}

TEST_F(FortranBuildSystem, MesonFindsIsomer) {
  add("meson.build", R"(
project('app', 'c', 'fortran')
mpi = [dependency('mpi', language: 'c'), dependency('mpi', language: 'fortran')]
executable('app', 'checks.f90', 'mixed.f90', 'mixed.c', dependencies: mpi, link_language: 'fortran'))");
  expect_isomer_from("meson", R"sh(
    sed -i "s|^prefix=.*|prefix=$PREFIX|" $(find $PREFIX -name 'isomer-mpi*.pc')
    PATH=$PREFIX/bin:$PATH PKG_CONFIG_PATH=$(find $PREFIX -name meson) meson setup build
    ninja -C build)sh",
                     "passed\n");
}

TEST_F(FortranBuildSystem, AutoconfFindsIsomer) {
  add("configure.ac", R"(
AC_INIT([app], [1])
AC_PROG_CC
AC_PROG_FC
AC_LANG([Fortran])
AC_SEARCH_LIBS([MPI_Init], [], [], [AC_MSG_ERROR([no MPI])])
AC_CONFIG_FILES([compile])
AC_OUTPUT)");
  add("compile.in", "@CC@ -c mixed.c -o c.o && @FC@ checks.f90 mixed.f90 c.o -o build/app");
  expect_isomer_from(
      "autoconf", "autoconf; ./configure CC=$PREFIX/bin/mpicc FC=$PREFIX/bin/mpifort; sh compile",
      "passed\n");
}

}  // namespace
}  // namespace testing_support
