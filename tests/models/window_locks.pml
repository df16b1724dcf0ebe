/* The locks of passive-target epochs, as src/mpi_device/windows/locks.cpp takes them.
 *
 * Three ranks each take one lock on a window of two members: shared, exclusive, or lock_all in
 * either form. No exclusive lock may coexist with another on its member, and all must finish.
 * The variable FAULT picks one of the breakages below, which the check must then find. */
#define EXCLUSIVE_IGNORES_SHARED 1
#define EXCLUSIVE_NOT_COUNTED_IN_COMMON 2
#define NO_BACKING_OUT 3
#define WAITER_STAYS_IN_COMMON 4
#define CLAIMS_ARE_NEVER_WAIVED 5

#define RANKS 3
#define MEMBERS 2
#define COMMON MEMBERS

byte fault;
bool two_levels;

/* The halves of each member's word, and then of the common one. */
byte shared[MEMBERS + 1], exclusive[MEMBERS + 1];

/* Waiting writers' claims on a member's word. Which claimant goes first matters only to fairness. */
byte claims[MEMBERS + 1], waivers[MEMBERS + 1];

/* Who is really inside. */
byte readers[MEMBERS], writers[MEMBERS];
bool lock_all_has_run, somebody_wants_all;

#define free_of_exclusive(word) (exclusive[word] == 0 && (claims[word] == 0 || waivers[word] != 0))
#define free_for_exclusive(word) \
  ((word == COMMON || exclusive[word] == 0) && (shared[word] == 0 || fault == EXCLUSIVE_IGNORES_SHARED))

inline take_shared(word) {
  do
  :: atomic { got = free_of_exclusive(word); shared[word]++ };
     if
     :: got -> break
     :: else -> if :: fault != NO_BACKING_OUT -> shared[word]-- :: else fi; free_of_exclusive(word)
     fi
  od
}

inline try_exclusive(word) {
  atomic { got = free_for_exclusive(word); exclusive[word]++ };
  if :: !got && fault != NO_BACKING_OUT -> exclusive[word]-- :: else fi
}

inline read(member) {
  atomic { readers[member]++; assert(writers[member] == 0) };
  readers[member]--
}

inline exclusive_epoch() {
  counted = two_levels && fault != EXCLUSIVE_NOT_COUNTED_IN_COMMON;
  do
  :: do
     :: counted -> try_exclusive(COMMON); if :: got -> break :: else -> free_for_exclusive(COMMON) fi
     :: else -> break
     od;
     try_exclusive(target);
     if
     :: got -> break
     :: else ->
        if :: counted && fault != WAITER_STAYS_IN_COMMON -> exclusive[COMMON]-- :: else fi;
        claims[target]++;
        if
        :: free_for_exclusive(target)
        :: !free_for_exclusive(target) && fault != CLAIMS_ARE_NEVER_WAIVED ->
           waivers[target]++; free_for_exclusive(target); waivers[target]--
        fi;
        claims[target]--;
        if :: counted && fault == WAITER_STAYS_IN_COMMON -> exclusive[COMMON]-- :: else fi
     fi
  od;
  atomic { writers[target]++; assert(writers[target] == 1 && readers[target] == 0) };
  writers[target]--;
  exclusive[target]--;
  if :: counted -> exclusive[COMMON]-- :: else fi
}

inline lock_all_epoch() {
  if
  :: two_levels -> take_shared(COMMON); read(target); shared[COMMON]--
  :: else -> take_shared(target); read(target); take_shared(1 - target); read(1 - target);
             shared[0]--; shared[1]--
  fi;
  lock_all_has_run = true
}

proctype rank(byte role; byte target) {
  bool got, counted;
  if
  :: role == 0 -> exclusive_epoch()
  :: role == 1 -> lock_all_epoch()
  :: role == 2 ->
     take_shared(target);
     read(target);
     /* A program may keep a shared lock until another rank's lock_all is over. */
     if :: somebody_wants_all -> lock_all_has_run :: else fi;
     shared[target]--
  fi
}

init {
  byte count, role, target;
  atomic {
    c_code { now.fault = getenv("FAULT") ? atoi(getenv("FAULT")) : 0; };
    if :: two_levels = true :: two_levels = false fi;
    do
    :: count < RANKS ->
       if :: role < 2 -> role++ :: role < 1 -> role = 2 :: true fi;
       if :: target = 0 :: target = 1 fi;
       somebody_wants_all = somebody_wants_all || role == 1;
       run rank(role, target);
       count++
    :: else -> break
    od
  }
}
