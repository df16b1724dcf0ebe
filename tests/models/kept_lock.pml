/* An exclusive lock that a rank may keep between its epochs, as in
 * src/mpi_device/windows/kept_lock.cpp.
 *
 * Each rank's operations on the lock's words arrive in order, and its recalls at any later time.
 * No two ranks may be inside at once, and all must finish though a rank that is done keeps its lock.
 * The variable FAULT picks one of the breakages below, which the check must then find. */
#define RECALL_RELEASES_A_LOCK_IN_USE 1
#define RECALL_OF_A_LOCK_IN_USE_IS_LOST 2
#define KEEPER_IS_NOT_NAMED 3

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
     :: atomic { state[me] == in_use -> state[me] = kept }
     :: atomic { state[me] == recalled -> state[me] = none }; holders--
     :: state[me] == none -> holders--
     :: atomic { state[me] == none -> state[me] = kept };
        if :: fault != KEEPER_IS_NOT_NAMED -> keeper = me + 1 :: else fi
     fi;
     epoch++
  od
}

init {
  byte me;
  atomic {
    c_code { now.fault = getenv("FAULT") ? atoi(getenv("FAULT")) : 0; };
    for (me : 0 .. RANKS - 1) { run handler(me); run rank(me) }
  }
}
