// Giving out lanes, taking them back, and polling them. Called under the progress lock.
//
// A receiver has a few lanes, and gives them to the first senders that it hears from often. When
// all are given, one that has gone idle passes to a sender that is busy. Each change takes control
// packets, which travel as active messages, in order with the sender's other active messages. So no
// message overtakes another:
//
//     receiver                        sender
//              ---- lane_given ---->  writes only to the lane from now on
//     polls it <--- lane_opened ----
//                     ...
//              --- lane_recalled -->  sends only active messages from now on
//     empties it <- lane_closed ----
//
// A lane is that of lane.hpp on a node, and that of rdma_lane.hpp where RDMA is the carrier. There
// `lane_closed` leaves only when the sender's writes have landed.
#pragma once

#include <cstddef>
#include <string_view>

#include "mpi_device/packet.hpp"

namespace isomer::device {

/// Fails if `policy` names none that fits the job.
void start_lanes(std::string_view policy, std::size_t most);
void stop_lanes();

/// A message from `sender` has come as an active message. A few of them earn it a lane.
void consider_for_lane(ProcessId sender);

/// For the packets from `lane_given` on.
void on_lane_packet(ProcessId sender, const Packet& packet, ConstBytes payload);

/// Serves the lane that the policy chooses, and says whether a packet was taken.
bool poll_lanes();

/// Needs no lock.
bool any_lane_has_packet() noexcept;

std::size_t lanes_given() noexcept;

}  // namespace isomer::device
