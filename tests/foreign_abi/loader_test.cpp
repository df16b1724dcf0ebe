// How Isomer takes the place of another MPI's library, and what it refuses.
#include <gmock/gmock.h>

#include "foreign_abi/fixture.hpp"

namespace testing_support {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

testing::AssertionResult is_refused(const JobResult& result, const std::string& reason) {
  if (result.status != 0 && result.out.empty() && testing::Value(result.err, ContainsRegex(reason)))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << result;
}

/// A library called $1 that would run each rank alone, in the folder `rival`.
constexpr const char* make_rival = R"(
  make_rival() {
    mkdir -p rival
    echo 'int MPI_Init(){return 0;} int MPI_Finalize(){return 0;}
          int MPI_Comm_rank(){return 0;} int MPI_Comm_size(){return 0;}' >rival.c
    cc -shared -fPIC rival.c -Wl,-soname,$1 -o rival/$1
  }
)";

TEST_P(OtherMpi, IsReplacedInAScriptAndWhenNoVariablesArePassed) {
  const JobResult result = shell(R"(
    mpicc.$abi -no-pie "$programs/size.c" -o size
    oshrun -n 2 sh -c 'cd / && "$OLDPWD/size"'
    oshrun -n 2 -genvnone --abi $abi ./size)");
  EXPECT_EQ(result.out, "size 2\nsize 2\n") << result;
}

TEST_P(OtherMpi, IsReplacedWhenLoadedLateAndDespiteARunPath) {
  const JobResult result = shell(make_rival + std::string(R"(
    mpicc.$abi -DLIBRARY -shared -fPIC "$programs/size.c" -o size.so \
      -Wl,--disable-new-dtags,-rpath,"$PWD/rival"
    soname=$(objdump -p size.so | awk '/NEEDED.*libmpi/ {print $2}')
    make_rival $soname
    ln -sf $soname rival/libmpi.so
    cc "$programs/late.c" -o late
    oshrun -n 2 ./late ./size.so
    oshrun -n 2 ./late rival/libmpi.so ./size.so
    LD_LIBRARY_PATH=rival oshrun -n 2 ./late libmpi.so ./size.so
    rm -r rival)"));
  EXPECT_EQ(result.out, "size 2\nsize 2\nsize 2\n") << result;
}

TEST_P(OtherMpi, IsReplacedUnderAnyLauncherByTheVariableThatInfoGives) {
  const JobResult result = shell(R"(
    mpicc.$abi "$programs/size.c" -o size
    oshrun -n 2 --abi none sh -c "unset ISOMER_ABI; $(isomer info | grep export); ./size")");
  EXPECT_EQ(result.out, "size 2\n") << result;
}

TEST_P(OtherMpi, IsReplacedInCxxUnlessItsBindingsAreUsed) {
  const JobResult plain =
      shell(R"(mpicxx.$abi -w -xc++ "$programs/size.c" -o size; oshrun -n 2 ./size)");
  EXPECT_EQ(plain.out, "size 2\n") << plain;
  EXPECT_TRUE(is_refused(shell(R"(
    printf '#include <mpi.h>\nint main() { MPI::Init(); MPI::COMM_WORLD.Barrier(); }' >bound.cpp
    mpicxx.$abi -w bound.cpp -o bound
    oshrun -n 2 ./bound)"),
                         "cannot run ./bound: .* uses the C\\+\\+ bindings of"));
}

TEST_P(OtherMpi, IsRefusedWithItsModuleMpiF08) {
  if (!has_fortran()) GTEST_SKIP() << "Isomer was built without gfortran";
  EXPECT_TRUE(is_refused(shell(R"(
    echo 'use mpi_f08; call MPI_Init(); call MPI_Finalize(); end' >modern.f90
    mpif90.$abi modern.f90 -o modern
    oshrun -n 2 ./modern)"),
                         "cannot run ./modern: .* mpi_f08 .* rebuild it with Isomer's mpifort"));
}

TEST_P(OtherMpi, NeverRunsAsSeparateRanksIfItIsLeftInPlace) {
  EXPECT_TRUE(is_refused(shell(R"(
    mpicc.$abi "$programs/size.c" -o size
    oshrun -n 2 --abi none ./size)"),
                         "'./size' needs libmpi.*, and --abi none"));
  EXPECT_TRUE(is_refused(shell("oshrun -n 2 --abi none sh -c ./size"), "MPI_Init"));
}

TEST_F(OtherMpis, CanBeLeftAloneWhereTheAuditorIsInherited) {
  const JobResult result = shell(R"(
    oshrun -n 1 env ISOMER_ABI=none echo runs
    oshrun -n 1 oshrun -n 1 --abi none printenv LD_AUDIT
    oshrun -n 1 sh -c 'mpichversion >/dev/null && ompi_info --version >/dev/null && echo tools')");
  EXPECT_EQ(result.out, "runs\n\ntools\n") << result;
}

TEST_F(OtherMpis, CannotShareAProcess) {
  ASSERT_EQ(shell(R"(
    for abi in mpich openmpi; do mpicc.$abi -DLIBRARY -shared -fPIC "$programs/size.c" -o $abi.so; done
    mpicc -DLIBRARY -shared -fPIC "$programs/size.c" -o own.so
    cc "$programs/late.c" -o late)")
                .status,
            0);
  EXPECT_TRUE(is_refused(shell("oshrun -n 1 ./late ./mpich.so ./openmpi.so"),
                         "is for Open MPI, but another part of the program is for MPICH"));
  EXPECT_TRUE(is_refused(shell("oshrun -n 1 ./late ./mpich.so ./own.so"),
                         "own.so is for the standard ABI, but another part .* is for MPICH"));
  EXPECT_TRUE(is_refused(shell("oshrun -n 1 --abi mpich ./late ./openmpi.so"),
                         "is for Open MPI, but --abi or ISOMER_ABI says mpich"));
}

TEST_F(OtherMpis, OfAnUnknownNameAreRefusedUntilTheirAbiIsGiven) {
  ASSERT_EQ(shell(make_rival + std::string(R"(
    make_rival libmpi_cray.so.12
    mpicc.mpich -c "$programs/size.c"
    cc size.o rival/libmpi_cray.so.12 -Wl,-rpath,"$PWD/rival" -o size)"))
                .status,
            0);
  EXPECT_TRUE(
      is_refused(shell("oshrun -n 2 ./size"), "libmpi_cray.so.12, an MPI whose ABI .* --abi"));
  EXPECT_EQ(shell("oshrun -n 2 --abi mpich ./size").out, "size 2\n");
}

TEST_F(OtherMpis, OfTheStandardAbiAreReplacedToo) {
  const JobResult result = shell(make_rival + std::string(R"(
    make_rival libmpi_abi.so.1
    mpicc -c "$programs/size.c"
    cc size.o rival/libmpi_abi.so.1 -Wl,-rpath,"$PWD/rival" -o size
    oshrun -n 2 ./size
    rm -r rival
    oshrun -n 2 ./size)"));
  EXPECT_EQ(result.out, "size 2\nsize 2\n") << result;
}

TEST_F(OtherMpis, ThatAreLinkedStaticallyNeverRunAsSeparateRanks) {
  const JobResult built = shell(R"(
    mpicc.mpich -c "$programs/size.c"
    cc size.o -l:libmpich.a -lhwloc -lucp -lucs -lm -o size)");
  ASSERT_EQ(built.status, 0) << built;
  EXPECT_TRUE(is_refused(shell("oshrun -n 2 ./size"), "'./size' has MPICH linked into it"));
  EXPECT_TRUE(is_refused(shell("oshrun -n 2 sh -c ./size"), "PMI"));
}

TEST_F(OtherMpis, AreNotLoadedIntoAProgramThatUsesNoMpi) {
  const JobResult result = shell("oshrun -n 1 cat /proc/self/maps");
  EXPECT_EQ(result.err, "");
  EXPECT_THAT(result.out, HasSubstr("libisomer_audit"));
  EXPECT_THAT(result.out, Not(ContainsRegex("libmpi|libisomer_(abi|core)|libstdc")));
}

TEST_F(OtherMpis, LeaveRoomForALibraryWithMuchStaticTls) {
  const JobResult result = shell(R"(
    for name in first second; do
      echo "__thread char $name[100000]; char* ${name}_place(void) { return $name; }" >$name.c
      cc -shared -fPIC -ftls-model=initial-exec $name.c -o lib$name.so
    done
    echo 'char *first_place(), *second_place(); int main(int count, char** words) {
            return first_place() == second_place() || __builtin_puts(words[1]) < 0; }' >both.c
    cc both.c -L. -lfirst -lsecond -Wl,-rpath,"$PWD" -o both
    GLIBC_TUNABLES=glibc.malloc.check=0 oshrun -n 1 ./both once)");
  EXPECT_EQ(result.out, "once\n") << result;
}

TEST_F(OtherMpis, AreReplacedWithoutUpsettingMemcheck) {
  if (shell("command -v valgrind").status != 0) GTEST_SKIP() << "Valgrind is not installed";
  const JobResult result = shell(R"(
    cp -a "$prefix" without_spaces
    for launcher in oshrun without_spaces/bin/oshrun; do
      $launcher -n 1 valgrind -q --error-exitcode=9 true
    done)");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.err, "");
}

TEST_F(OtherMpis, LeaveRoomForTheUsersOwnAuditor) {
  const JobResult result = shell(R"(
    echo 'unsigned la_version(unsigned version) { return version; }' >own.c
    cc -shared -fPIC own.c -o own_auditor.so
    LD_AUDIT=$PWD/own_auditor.so oshrun -n 1 oshrun -n 1 printenv LD_AUDIT)");
  EXPECT_THAT(result.out, testing::MatchesRegex("[^:]*/libisomer_audit.so:[^:]*/own_auditor.so\n"));
}

}  // namespace
}  // namespace testing_support
