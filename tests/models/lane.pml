/* A lane, its credits, and the handshake by which progress threads sleep and wake.
 *
 * One rank sends more packets than the lane holds. Either it then computes while the receiver waits,
 * or it waits while the receiver computes. Every packet must arrive, once and in order. Memory is
 * sequentially consistent here; the release and acquire in lane.hpp stand for that.
 * The variable FAULT picks one of the breakages below, which the check must then find. */
#define SIGNAL_BEFORE_DATA 1
#define CREDIT_BEFORE_READING 2
#define NO_CREDIT 3
#define DISMISSED_WITH_BACKLOG 4
#define RINGS_COUNTED_AFTER_LOOKING 5
#define NO_RING_FOR_LAST_PACKET 6

#define SLOTS 4
#define PACKETS 6
#define SENDER 0
#define RECEIVER 1

byte fault;
bool sender_waits;

/* Shared memory. A futex's count is modelled by whether it differs from what its sleeper last read. */
byte sequence[SLOTS], payload[SLOTS], credit, taken;
bool thread_woken[2];

/* Each rank's own, under its progress lock. */
bool locked[2], called[2];
byte started, sent, limit = SLOTS;

#define has_backlog(rank) (rank == SENDER && sent < started)

inline lock(rank) { atomic { !locked[rank] -> locked[rank] = true } }

inline push_queued_sends() {
  do
  :: sent < started && sent == limit && credit + SLOTS > limit -> limit = credit + SLOTS
  :: sent < started && sent < limit ->
     if
     :: fault == SIGNAL_BEFORE_DATA -> sequence[sent % SLOTS] = sent + 1; payload[sent % SLOTS] = sent + 1
     :: else -> payload[sent % SLOTS] = sent + 1; sequence[sent % SLOTS] = sent + 1
     fi;
     sent++
  :: else -> break
  od
}

inline take_packets() {
  do
  :: sequence[taken % SLOTS] == taken + 1 ->
     if :: fault == CREDIT_BEFORE_READING -> credit = taken + 1 :: else fi;
     assert(payload[taken % SLOTS] == taken + 1);
     taken++;
     if :: taken % (SLOTS / 2) == 0 && fault != NO_CREDIT -> credit = taken :: else fi
  :: else -> break
  od
}

/* A ring goes to the progress thread only if the program is not waiting. */
inline ring_slow_peer() {
  if
  :: sender_waits && (sent < started || (taken < sent && fault != NO_RING_FOR_LAST_PACKET)) ->
     thread_woken[RECEIVER] = true
  :: else
  fi
}

proctype sender() {
  do
  :: started < PACKETS ->
     lock(SENDER);
     started++;
     if :: sent == started - 1 -> push_queued_sends() :: else fi;
     if
     :: sent < started && !sender_waits && !called[SENDER] -> called[SENDER] = true; thread_woken[SENDER] = true
     :: else
     fi;
     locked[SENDER] = false
  :: else -> break
  od;
  do
  :: sender_waits && taken < PACKETS ->
     lock(SENDER); push_queued_sends(); ring_slow_peer(); locked[SENDER] = false
  :: else -> break
  od
}

/* A waiting program sleeps for a bounded time, so here it simply polls. */
proctype receiver() {
  do
  :: taken < PACKETS ->
     lock(RECEIVER); take_packets(); locked[RECEIVER] = false
  :: else -> break
  od
}

proctype progress_thread(byte rank) {
  bool on_duty, was_rung;
  do
  :: on_duty || thread_woken[rank] ->
     atomic { was_rung = thread_woken[rank]; thread_woken[rank] = false };
     on_duty = true;
     if
     :: atomic { !locked[rank] -> locked[rank] = true };
        if :: rank == SENDER -> push_queued_sends(); ring_slow_peer() :: else -> take_packets() fi;
        on_duty = has_backlog(rank) || was_rung;
        locked[rank] = false
     :: else
     fi;
     if
     :: !on_duty ->
        atomic {
          on_duty = locked[rank] || (has_backlog(rank) && fault != DISMISSED_WITH_BACKLOG);
          called[rank] = called[rank] && on_duty
        };
        if :: fault == RINGS_COUNTED_AFTER_LOOKING -> thread_woken[rank] = false :: else fi
     :: else
     fi
  od
}

init {
  atomic {
    c_code { now.fault = getenv("FAULT") ? atoi(getenv("FAULT")) : 0; };
    if :: sender_waits = true :: run receiver() fi;
    /* The progress thread may still be on duty from an earlier backlog. */
    if :: called[SENDER] = true; thread_woken[SENDER] = true :: true fi;
    run sender(); run progress_thread(SENDER); run progress_thread(RECEIVER)
  }
}

ltl all_arrive { <> (taken == PACKETS) }
