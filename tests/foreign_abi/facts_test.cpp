// Isomer's libraries for other ABIs, against the headers and libraries that those MPIs install.
#include <gmock/gmock.h>

#include "foreign_abi/fixture.hpp"

namespace testing_support {
namespace {

INSTANTIATE_TEST_SUITE_P(, OtherMpi, testing::Values("mpich", "openmpi"),
                         [](const auto& abi) { return abi.param; });

TEST_P(OtherMpi, HasTheValuesOfItsHeaders) {
  if (!has_fortran()) GTEST_SKIP() << "Isomer was built without gfortran";
  const JobResult result =
      shell(R"(python3 -B "$programs/../../../bindings/compare.py" $abi mpicc.$abi mpif90.$abi)");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, testing::MatchesRegex("[5-9][0-9][0-9] facts agree\n")) << result;
}

/// Libraries bind their names as they are loaded, so one that is missing stops a whole program.
/// Left out are the names that no C program can reach.
TEST_P(OtherMpi, HasEveryNameThatItsHeadersDeclareAndItsLibraryDefines) {
  const JobResult result = shell(R"(
    names() { nm -D --defined-only -j "$@" | sort -u; }
    printf '#include <mpi.h>\n#ifdef OPEN_MPI\n#include <mpi-ext.h>\n#endif\n' >declared.c
    echo 'int main(void) { return MPI_Finalize(); }' >>declared.c
    mpicc.$abi -DOMPI_OMIT_MPI1_COMPAT_DECLS=0 -E -P declared.c | tr -cs 'A-Za-z0-9_' '\n' |
      grep -Ev '^(QMPI|MPIR_F08_|MPI_[A-Z_]*_FN$|ompi_mpi_ldblcplex)' | sort -u >declared
    mpicc.$abi declared.c
    names $(ldd a.out | awk '/libmpi/ {print $3}') | comm -12 - declared >wanted
    wc -l <wanted >&2
    names "$prefix/lib/libisomer_abi_$abi.so" "$prefix/lib/libmpi_abi.so" | comm -13 - wanted)");
  ASSERT_EQ(result.status, 0) << result;
  EXPECT_GT(std::stoi(result.err), 900) << result;
  EXPECT_EQ(result.out, "");
}

/// A program would otherwise find the standard ABI's call, in the library that ours loads.
TEST_P(OtherMpi, HidesEveryCallOfTheStandardAbiAndUsesNone) {
  const JobResult result = shell(R"(
    cd "$prefix/lib"
    calls() { nm -D "$@" | awk '$2 ~ /[TW]/ && $3 ~ /^P?MPIX?_/ {print $3}' | sort; }
    calls libisomer_abi_$abi.so >"$0/theirs"
    calls libmpi_abi.so | comm -23 - "$0/theirs"
    nm -D -u -j libisomer_abi_$abi*.so | grep -E '^P?MPIX?_' || wc -l <"$0/theirs" >&2)");
  EXPECT_EQ(result.out, "");
  EXPECT_GT(std::stoi(result.err), 1000) << result;
}

}  // namespace
}  // namespace testing_support
