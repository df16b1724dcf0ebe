// Collective transfers in two phases: the ranks exchange their bytes with aggregators, which move
// them to or from the file in long stretches.
//
// It goes in *rounds*, in each of which every aggregator has one domain. Each rank tells the
// aggregators whose domains it reaches what it has there, as strided runs. On one node it stores
// into the aggregator's buffer, or loads from it, by itself; from another node its bytes are a
// message. Rounds take turns at two buffers, so ranks fill or empty one while the other is at the
// file.
//
// An aggregator writes only bytes that some rank has given it.
#pragma once

#include "io/aggregation.hpp"
#include "io/view.hpp"

namespace isomer::io {

enum class TwoPhase { if_interleaved, always };

/// Collective. Gives the bytes moved, or nothing if each rank had better move its own, which all
/// then do. It fails only on an aggregator, and only when all ranks are through. So the caller must
/// let all hear of that, in a collective that comes before the next transfer.
std::optional<std::size_t> try_transfer_together(PosixFile& file, collectives::Group& group,
                                                 const Aggregation& aggregation,
                                                 const Access& access, TwoPhase when, bool locks);

}  // namespace isomer::io
