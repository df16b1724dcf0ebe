#include "transport/ucx/devices.hpp"

#include <gmock/gmock.h>

namespace isomer::transport {
namespace {

using testing::ElementsAre;

Devices devices_of(std::initializer_list<const char*> resources) {
  std::string description = "# md 0 : component 0 tcp\n";
  for (const char* const resource : resources) {
    description += std::string("#      resource 0  :  md 0  dev 0  flags ") + resource + "\n";
  }
  return Devices(description);
}

TEST(Devices, OnlyTransportsWithHardwareRmaCount) {
  EXPECT_TRUE(devices_of({"-- tcp/lo", "-- rc_mlx5/mlx5_0:1"}).has_rdma);
  EXPECT_TRUE(devices_of({"-- rc_verbs/hfi1_0:1"}).has_rdma);
  EXPECT_FALSE(devices_of({"-- ud_verbs/mlx5_0:1"}).has_rdma);
  EXPECT_FALSE(devices_of({}).has_rdma);
}

TEST(Devices, AnInterfacesNameIsNotATransport) {
  const Devices found = devices_of({"-- tcp/srd", "-- tcp/rc_mlx5"});
  EXPECT_TRUE(found.has_tcp());
  EXPECT_FALSE(found.has_rdma);
  EXPECT_THAT(found.cards, testing::IsEmpty());
}

TEST(Devices, SharedMemoryIsLeftOutAndATransportThatOnlyConnectsStaysSo) {
  const Devices found = devices_of(
      {"-- posix/memory", "-- cuda_ipc/cuda", "-- rc_verbs/rxe0:1", "-a ud_verbs/rxe0:1"});
  EXPECT_THAT(found.card_transports, ElementsAre("rc_verbs", "ud_verbs:aux"));
  EXPECT_THAT(found.cards, ElementsAre("rxe0:1"));
  EXPECT_FALSE(found.has_tcp());
}

TEST(Devices, EfaDoesNotSignal) {
  EXPECT_TRUE(devices_of({"-- tcp/eth0", "-- dc_mlx5/mlx5_0:1"}).all_signal);
  EXPECT_FALSE(devices_of({"-- tcp/eth0", "-- srd/rdmap0s6:1"}).all_signal);
}

}  // namespace
}  // namespace isomer::transport
