#include "directory/fixture.hpp"

namespace isomer::directory {
namespace {

class Cached : public Directories {
 protected:
  void SetUp() override {
    if (size == 1) GTEST_SKIP() << "needs two ranks";
  }

  std::uint64_t fetched_for(Range range) {
    const std::uint64_t before = directory.statistics().fetched_bytes;
    read(range);
    return directory.statistics().fetched_bytes - before;
  }
};

TEST_F(Directories, DataAtHomeIsNotCopiedHoweverLarge) {
  const Allocation data = directory.allocate(size * 4 * cache_limit, Kind::even(piece));
  const Range own = data.ranges_at(rank).at(0);
  const char* const read = directory.acquire<const char>(own).data();
  auto writer = directory.acquire<char>(own);
  EXPECT_EQ(static_cast<const void*>(read), writer.data());
  EXPECT_EQ(std::string(writer.begin(), writer.end()), std::string(own.size, '\0'));
  EXPECT_EQ(directory.statistics().cached_bytes, 0U);
}

TEST_F(Cached, OnlyChangedPiecesAreFetchedAgain) {
  const Allocation data = far_pieces(4);
  on_rank(0, [&] {
    EXPECT_EQ(fetched_for(data.range()), 4 * piece);
    EXPECT_EQ(fetched_for(data.range()), 0U);
    EXPECT_EQ(fetched_for(pieces_of(data, 1, 2)), 0U);
  });
  on_rank(last, [&] { fill(pieces_of(data, 2), 'x'); });
  on_rank(0, [&] {
    EXPECT_EQ(fetched_for(data.range()), piece);
    EXPECT_EQ(read(pieces_of(data, 2)), std::string(piece, 'x'));
  });
}

TEST_F(Cached, AWritersCopyStaysCurrentUnlessAnotherWroteItsPiece) {
  const Allocation data = far_pieces(1);
  const Pointer<char> start = data.pointer<char>();
  on_rank(0, [&] {
    fill(data.range(), 'a');
    EXPECT_EQ(fetched_for(data.range()), 0U);
  });
  Access<char> first_byte;
  on_rank(0, [&] { first_byte = directory.acquire<char>(start); });
  on_rank(last, [&] { directory.acquire<char>(start + 1)[0] = 'c'; });
  on_rank(0, [&] {
    first_byte[0] = 'b';
    first_byte.release();
  });
  EXPECT_EQ(read(start.range(3)), "bca");
}

TEST_F(Cached, AReaderKeepsItsCopyWhileANewerOneIsFetched) {
  const Allocation data = far_pieces(2);
  Access<const char> old;
  on_rank(0, [&] {
    read(data.range());
    old = directory.acquire<const char>(pieces_of(data, 0));
  });
  on_rank(last, [&] { fill(pieces_of(data, 1), 'n'); });
  on_rank(0, [&] { EXPECT_EQ(fetched_for(data.range()), piece); });
  EXPECT_EQ(read(pieces_of(data, 1)), std::string(piece, 'n'));
  on_rank(0, [&] { EXPECT_EQ(std::string(old.begin(), old.end()), std::string(piece, '\0')); });
}

TEST_F(Cached, TheLeastRecentlyUsedCopyIsEvicted) {
  const Allocation data = far_pieces(17);
  on_rank(0, [&] {
    for (std::size_t index = 0; index < 16; ++index) read(pieces_of(data, index));
    read(pieces_of(data, 0));
    read(pieces_of(data, 16));
    EXPECT_EQ(directory.statistics().evictions, 1U);
    EXPECT_EQ(directory.statistics().cached_bytes, cache_limit);
    EXPECT_EQ(fetched_for(pieces_of(data, 0)), 0U);
    EXPECT_EQ(fetched_for(pieces_of(data, 1)), piece);
  });
}

TEST_F(Cached, ARequestThatIsDroppedWritesNothing) {
  Allocation data = far_pieces(2);
  on_rank(last, [&] { fill(data.range(), 'k'); });
  on_rank(0, [&] { const auto dropped = directory.request<char>(data.range()); });
  EXPECT_EQ(read(data.range()), std::string(2 * piece, 'k'));
  data.free();
  EXPECT_EQ(directory.statistics().cached_bytes, 0U);
}

}  // namespace
}  // namespace isomer::directory
