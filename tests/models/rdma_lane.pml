/* A lane from another node: each frame is one write, whose bytes land in any order.
 *
 * The card lands any byte of any write that is under way, so bytes overtake those of their own frame
 * and of earlier ones. Active messages overtake writes too. The receiver computes, and looks at the
 * lane only when it is rung; the sender waits until all is taken. Every frame must be taken whole,
 * once and in order. The variable FAULT picks one of the breakages below, which the check must then
 * find. */
#define ONLY_LAST_BYTE_CHECKED 1
#define CREDIT_BEFORE_CLEARING 2
#define NOT_CLEARED 3
#define ZERO_IN_A_FRAME 4
#define RINGS_ONLY_ONCE 5

#define BYTES 3  /* in a frame; the first is the mark */
#define ROOM 2   /* frames in the ring */
#define FRAMES 3

#define at(frame, i) ((frame) % ROOM * BYTES + (i))
#define value_of(frame, i) ((fault == ZERO_IN_A_FRAME && (frame) == 1 && (i) == 1) -> 0 : (frame) + 1)

byte fault;
byte ring[ROOM * BYTES];
byte in_flight[ROOM * BYTES];  /* 1 more than the frame whose byte is on its way there, or 0 */
byte sent, credit, taken;
bool is_rung, awaits_answer;
chan credits = [2] of { byte };

#define lands(place) atomic { in_flight[place] != 0 -> \
  ring[place] = value_of(in_flight[place] - 1, (place) % BYTES); in_flight[place] = 0 }

proctype card() {
  do :: lands(0) :: lands(1) :: lands(2) :: lands(3) :: lands(4) :: lands(5) od
}

proctype sender() {
  do
  :: atomic {
       sent < FRAMES && sent - credit < ROOM ->
       in_flight[at(sent, 0)] = sent + 1; in_flight[at(sent, 1)] = sent + 1;
       in_flight[at(sent, 2)] = sent + 1; sent++
     }
  :: atomic { credits ? credit; awaits_answer = fault == RINGS_ONLY_ONCE }
  :: atomic { credit < sent && !awaits_answer -> awaits_answer = true; is_rung = true }
  od
}

#define has_landed (ring[at(taken, 2)] != 0 && \
  (fault == ONLY_LAST_BYTE_CHECKED || ring[at(taken, 1)] != 0))

proctype receiver() {
  do
  :: is_rung ->
     is_rung = false;
     do
     :: ring[at(taken, 0)] != 0 && has_landed ->
        assert(ring[at(taken, 0)] == taken + 1 && ring[at(taken, 1)] == taken + 1 &&
               ring[at(taken, 2)] == taken + 1);
        if :: fault == CREDIT_BEFORE_CLEARING -> credits ! taken + 1 :: else fi;
        if
        :: fault != NOT_CLEARED ->
           ring[at(taken, 0)] = 0; ring[at(taken, 1)] = 0; ring[at(taken, 2)] = 0
        :: else
        fi;
        taken++
     :: else -> break
     od;
     credits ! taken
  od
}

init {
  atomic {
    c_code { now.fault = getenv("FAULT") ? atoi(getenv("FAULT")) : 0; };
    run sender(); run card(); run receiver()
  }
}

ltl all_arrive { <> (taken == FRAMES) }
