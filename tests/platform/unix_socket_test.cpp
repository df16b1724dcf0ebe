#include "platform/unix_socket.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/eventfd.h>

#include "util/error.hpp"

namespace isomer {
namespace {

TEST(UnixSocket, HandsDescriptorsToACallerWithTheSecretAndToNoOther) {
  UnixListener listener;
  Invitation wrong = listener.invitation();
  ++wrong.secret[1];
  const Descriptor silent = connect_to_unix_name(fmt::format("isomer.{:016x}", wrong.name));
  ASSERT_TRUE(silent);
  const UnixConnection stranger(wrong, 1);
  EXPECT_FALSE(listener.try_accept());
  char word = 0;
  EXPECT_THROW(stranger.receive(writable_bytes_of(word)), Error);

  const UnixConnection peer(listener.invitation(), 2);
  const UnixConnection accepted = listener.accept();
  EXPECT_EQ(accepted.caller(), 2);
  const Descriptor sent(eventfd(7, EFD_CLOEXEC));
  accepted.send(bytes_of('a'), std::array{sent.get()});
  const std::vector<Descriptor> received = peer.receive(writable_bytes_of(word));
  ASSERT_EQ(received.size(), 1U);
  eventfd_t count = 0;
  eventfd_read(received[0].get(), &count);
  EXPECT_EQ(count, 7U);
  EXPECT_EQ(word, 'a');
}

}  // namespace
}  // namespace isomer
