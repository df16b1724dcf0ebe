#include "directory/fixture.hpp"

namespace isomer::directory {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Refusals : public Directories {
 protected:
  auto is_refused(const std::string& call, const std::string& words) const {
    return testing::ThrowsMessage<Error>(AllOf(
        HasSubstr("rank " + std::to_string(rank) + ": directory::" + call), HasSubstr(words)));
  }
};

TEST_F(Refusals, OfRangesOutsideTheirAllocation) {
  const Allocation data = far_pieces(2);
  const Pointer<int> start = data.pointer<int>();
  EXPECT_THAT([&] { return directory.acquire<int>(start + 31, 2); },
              is_refused("acquire", "8 bytes at offset 124 are not within the 128"));
  EXPECT_THAT([&] { return directory.request<int>(start - 1); },
              is_refused("request", "offset -4"));
  EXPECT_THAT([&] { return directory.acquire<int>(start, SIZE_MAX / 4 + 2); },
              is_refused("acquire", "not within"));
  EXPECT_THAT(
      [&] {
        return directory.acquire<int>(Range{start.allocation, 2, 4});
      },
      is_refused("acquire", "misaligned"));
  EXPECT_THAT(
      [&] {
        return directory.acquire<int>(Range{start.allocation, 0, 6});
      },
      is_refused("acquire", "not whole elements"));
  EXPECT_EQ(read(data.range()), std::string(2 * piece, '\0'));
}

TEST_F(Refusals, OfUsesAfterFreeOrRelease) {
  Allocation data = far_pieces(1);
  const Range stale = data.range();
  auto access = directory.acquire<const char>(stale);
  access.release();
  EXPECT_THAT([&] { access.data(); }, is_refused("data", "released"));
  data.free();
  const Allocation next = far_pieces(1);
  EXPECT_THAT([&] { return directory.acquire<char>(stale); },
              is_refused("acquire", "has been freed"));
  EXPECT_THAT([&] { data.free(); }, is_refused("free", "has been freed"));
  Directory other(MPI_COMM_WORLD, cache_limit);
  EXPECT_THAT([&] { other.home_of(next.range()); }, is_refused("home_of", "not this directory's"));
}

TEST_F(Refusals, OfFreeingWhatIsHeldComeOnEveryRank) {
  Allocation data = far_pieces(1);
  Access<char> held;
  on_rank(0, [&] {
    held = directory.acquire<char>(data.pointer<char>());
    held[0] = 'h';
  });
  EXPECT_THAT([&] { data.free(); }, is_refused("free", "rank 0 has yet to release"));
  on_rank(0, [&] { held.release(); });
  EXPECT_EQ(read(data.pointer<char>().range(1)), "h");
}

TEST_F(Refusals, OfAWriteThatOutlivesItsAllocation) {
  Access<char> held;
  {
    const Allocation data = far_pieces(1);
    held = directory.acquire<char>(data.pointer<char>() + rank);
  }
  held[0] = 'x';
  EXPECT_THAT([&] { held.release(); }, is_refused("release", "has been freed"));
}

TEST_F(Refusals, OfCopiesThatDoNotFitEvictNothing) {
  if (size == 1) GTEST_SKIP() << "needs two ranks";
  const Allocation data = far_pieces(32);
  on_rank(0, [&] {
    fill(pieces_of(data, 0, 4), 'w');
    auto held = directory.acquire<const char>(pieces_of(data, 4, 10));
    EXPECT_THAT([&] { read(pieces_of(data, 0, 17)); },
                is_refused("acquire", "1088 bytes is larger than the cache, which holds 1024"));
    EXPECT_THAT([&] { read(pieces_of(data, 20, 7)); },
                is_refused("acquire", "640 of its 1024 are acquired"));
    EXPECT_EQ(directory.statistics().evictions, 0U);
  });
  EXPECT_EQ(read(pieces_of(data, 0, 4)), std::string(4 * piece, 'w'));
}

TEST_F(Refusals, LeaveStrayErrorsToTheWorldsHandler) {
  const Allocation data = far_pieces(2);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  int bytes = 0;
  EXPECT_EQ(MPI_Type_size(MPI_DATATYPE_NULL, &bytes), MPI_ERR_TYPE);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
}

TEST_F(Refusals, OfBadKinds) {
  const auto allocating = [&](const Kind& kind, std::size_t bytes = piece) {
    return [this, kind, bytes] { return directory.allocate(bytes, kind); };
  };
  EXPECT_THAT(allocating(Kind::even(0)), is_refused("allocate", "0 bytes"));
  EXPECT_THAT(allocating(Kind::even().on({})), is_refused("allocate", "no rank"));
  EXPECT_THAT(allocating(Kind::even().on({size})), is_refused("allocate", "has ranks 0 to"));
  EXPECT_THAT(allocating(Kind::even().on({0, 0})), is_refused("allocate", "rank 0 twice"));
  EXPECT_THAT(allocating(Kind::even(), std::size_t{1} << 50), is_refused("allocate", "no memory"));
  constexpr std::size_t too_large = (std::size_t{1} << 56) + 1;
  EXPECT_THAT(allocating(Kind::even(), too_large), is_refused("allocate", "more than any"));
  EXPECT_THAT(allocating(Kind::even(too_large)), is_refused("allocate", "a piece cannot have"));
  const auto wrong_on_last = [&](std::size_t, std::size_t, int) { return rank == last ? -1 : 0; };
  EXPECT_THAT(allocating(Kind::by_rule(piece, wrong_on_last)),
              is_refused("allocate", rank == last ? "the home -1" : "could not allocate"));
  if (size == 1) return;
  EXPECT_THAT(allocating(Kind::even(), piece + rank), is_refused("allocate", "differs"));
}

}  // namespace
}  // namespace isomer::directory
