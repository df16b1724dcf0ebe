#include "transport/ucx/batch.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <memory>
#include <string>

namespace isomer::transport {
namespace {

using Texts = std::vector<std::string>;

RecordHeader record_of(std::size_t size) {
  return {static_cast<std::uint32_t>(size), RecordHeader::Kind::message, 0};
}

ConstBytes records_in(Batch& batch) { return batch.seal({}).subspan(sizeof(BatchHeader)); }

Texts texts_in(ConstBytes records) {
  Texts texts;
  for_each_record(records, [&](RecordHeader /*record*/, ConstBytes message) {
    texts.emplace_back(reinterpret_cast<const char*>(message.data()), message.size());
  });
  return texts;
}

void append_text(Batch& batch, const std::string& text) {
  std::memcpy(batch.try_append(record_of(text.size())), text.data(), text.size());
}

TEST(Batch, GivesBackMessagesOfAnyLength) {
  const auto batch = std::make_unique<Batch>();
  const Texts texts{"", "a", "eight ch", "", "nine char"};
  for (const std::string& text : texts) append_text(*batch, text);
  EXPECT_EQ(texts_in(records_in(*batch)), texts);
}

TEST(Batch, RefusesWhatDoesNotFitAndStaysWhole) {
  const auto batch = std::make_unique<Batch>();
  std::size_t count = 0;
  while (batch->try_append(record_of(max_header + max_payload)) != nullptr) ++count;
  EXPECT_GE(count, 1U);
  while (batch->try_append(record_of(0)) != nullptr) ++count;
  EXPECT_EQ(batch->seal({}).size(), Batch::capacity);
  EXPECT_EQ(texts_in(records_in(*batch)).size(), count);
}

TEST(Batch, PaddingCarriesNothingOfEarlierMessages) {
  const auto batch = std::make_unique<Batch>();
  append_text(*batch, "xxxxxxxxxxxxxxxx");
  batch->clear();
  append_text(*batch, "123456789");
  EXPECT_EQ(std::ranges::count(records_in(*batch), std::byte{'x'}), 0);
}

TEST(Batch, ARecordThatIsCutShortIsRefused) {
  const auto batch = std::make_unique<Batch>();
  append_text(*batch, "sixteen of these");
  const ConstBytes whole = records_in(*batch);
  for (std::size_t size = 1; size < whole.size(); ++size) {
    EXPECT_THROW(texts_in(whole.first(size)), Error) << size;
  }
}

TEST(Batch, AnImpossibleSizeKindOrHandlerIsRefused) {
  for (const RecordHeader& record :
       {record_of(UINT32_MAX), RecordHeader{0, static_cast<RecordHeader::Kind>(99), 0},
        RecordHeader{0, RecordHeader::Kind::message,
                     static_cast<std::uint16_t>(HandlerId::count)}}) {
    EXPECT_THAT([&] { texts_in(bytes_of(record)); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("malformed batch")));
  }
}

TEST(BatchOrder, ReadsEachBatchAsSoonAsAllBeforeItHaveCome) {
  std::array<std::uint32_t, 5> arrivals{0, 1, 2, 3, 4};
  do {
    BatchOrder order;
    std::uint32_t next = 0;
    std::uint32_t buffer = 0;  // reused, as UCX's is
    std::array<bool, 6> has_come{};
    for (const std::uint32_t number : arrivals) {
      buffer = number;
      has_come.at(number) = true;
      order.arrive(number, bytes_of(buffer), [&](ConstBytes records) {
        EXPECT_EQ(load_unaligned<std::uint32_t>(records.data()), next++);
      });
      EXPECT_EQ(next, std::ranges::find(has_come, false) - has_come.begin());
    }
  } while (std::ranges::next_permutation(arrivals).found);
}

}  // namespace
}  // namespace isomer::transport
