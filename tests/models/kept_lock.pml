/* An exclusive lock that a rank may keep between its epochs, as in
 * src/mpi_device/windows/kept_lock.cpp.
 *
 * Each rank's operations on the lock's words arrive in order, and its recalls at any later time.
 * A rank may also get one recall that was meant for another lock.
 * No two ranks may be inside at once, and all must finish though a rank that is done keeps its lock.
 * The variable FAULT picks one of the breakages below, which the check must then find. */
#define RECALL_RELEASES_A_LOCK_IN_USE 1
#define RECALL_OF_A_LOCK_IN_USE_IS_LOST 2
#define KEPT_BEFORE_IT_IS_NAMED 3

#define RANKS 3
#define EPOCHS 2

mtype = { none, kept, in_use, recalled };

byte fault;
byte holders, keeper, inside;
mtype state[RANKS] = none;
byte recalls[RANKS];

proctype handler(byte me) {
end:
  do
  :: atomic {
       recalls[me] > 0 -> recalls[me]--;
       if
       :: state[me] == kept || (state[me] == in_use && fault == RECALL_RELEASES_A_LOCK_IN_USE) ->
          state[me] = none; holders--
       :: state[me] == in_use && fault != RECALL_RELEASES_A_LOCK_IN_USE ->
          if :: fault != RECALL_OF_A_LOCK_IN_USE_IS_LOST -> state[me] = recalled :: else fi
       :: else
       fi
     }
  od
}

proctype rank(byte me) {
  byte epoch;
  bool got;
  do
  :: epoch == EPOCHS -> break
  :: else ->
     do
     :: atomic { got = state[me] == kept; if :: got -> state[me] = in_use :: else fi };
        if :: got -> break :: else fi;
        atomic { got = holders == 0; holders++ };
        if :: got -> break :: else -> holders-- fi;
        do
        :: atomic { keeper != 0 -> recalls[keeper - 1]++; keeper = 0 }
        :: holders == 0 -> break
        od
     od;
     atomic { inside++; assert(inside == 1) };
     inside--;
     if
     :: atomic { state[me] == none -> state[me] = (fault == KEPT_BEFORE_IT_IS_NAMED -> kept : in_use) };
        keeper = me + 1;
        if :: fault == KEPT_BEFORE_IT_IS_NAMED -> goto over :: else fi
     :: true
     fi;
     if
     :: atomic { state[me] == in_use -> state[me] = kept }
     :: atomic { state[me] == recalled || state[me] == none -> state[me] = none }; holders--
     fi;
over:
     epoch++
  od
}

init {
  byte me;
  atomic {
    c_code { now.fault = getenv("FAULT") ? atoi(getenv("FAULT")) : 0; };
    for (me : 0 .. RANKS - 1) { if :: recalls[me] = 1 :: true fi; run handler(me); run rank(me) }
  }
}
