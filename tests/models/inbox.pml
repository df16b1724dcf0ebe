/* The inbox: two senders claim slots and bytes with one compare-and-swap, and one owner reads.
 *
 * Together they send more than the inbox holds, in messages that fit their slot and messages that take
 * bytes too. Every one must be read whole, once, and in its sender's order, and nobody may be left
 * waiting for room. Memory is sequentially consistent here; the release and acquire in inbox.hpp
 * stand for that.
 * The variable FAULT picks one of the breakages below, which the check must then find. */
#define CLAIM_IS_NOT_ATOMIC 1
#define PUBLISHED_BEFORE_FILLED 2
#define FREED_BEFORE_READING 3
#define ROOM_FOR_BYTES_IGNORED 4
#define BYTES_NEVER_FREED 5
#define HEAD_NEVER_READ_AGAIN 6

#define SENDERS 2
#define MESSAGES 2
#define SLOTS 3
#define BYTES 2

/* What a message holds, wherever it lies. It is never 0. */
#define content(sender, number) (1 + sender * MESSAGES + number)

byte fault;

/* Shared memory. `tail_slot` and `tail_byte` are halves of one word. */
byte tail_slot, tail_byte, handled, bytes_freed;
byte sequence[SLOTS], from[SLOTS], in_slot[SLOTS], ring[BYTES];
bool is_long[SLOTS];

#define has_room(head_slot, head_byte) (at_slot - head_slot < SLOTS && \
  (!takes_bytes || at_byte + 1 - head_byte <= BYTES || fault == ROOM_FOR_BYTES_IGNORED))

inline read_tail() { atomic { at_slot = tail_slot; at_byte = tail_byte } }

inline fill() {
  if
  :: takes_bytes -> ring[at_byte % BYTES] = content(self, number)
  :: else -> in_slot[at_slot % SLOTS] = content(self, number)
  fi
}

inline publish() {
  atomic { from[at_slot % SLOTS] = self; is_long[at_slot % SLOTS] = takes_bytes };
  sequence[at_slot % SLOTS] = at_slot + 1
}

proctype sender(byte self) {
  byte number, at_slot, at_byte, known_slot, known_byte;
  bool takes_bytes;
  do
  :: number < MESSAGES ->
     if :: takes_bytes = true :: takes_bytes = false fi;
     do
     :: read_tail();
        if
        :: has_room(known_slot, known_byte) ->
           if
           :: atomic {
                (tail_slot == at_slot && tail_byte == at_byte) || fault == CLAIM_IS_NOT_ATOMIC ->
                tail_slot = at_slot + 1; tail_byte = at_byte + takes_bytes
              };
              break
           :: else
           fi
        :: else ->
           /* A retry matters only once the head has moved. Its two counts are read apart. */
           (handled != known_slot || bytes_freed != known_byte) && fault != HEAD_NEVER_READ_AGAIN;
           known_slot = handled;
           known_byte = bytes_freed
        fi
     od;
     if
     :: fault == PUBLISHED_BEFORE_FILLED -> publish(); fill()
     :: else -> fill(); publish()
     fi;
     number++
  :: else -> break
  od
}

inline free_room() {
  if :: had_bytes && fault != BYTES_NEVER_FREED -> bytes_freed = head_byte + 1 :: else fi;
  handled = head + 1
}

proctype owner() {
  byte head, head_byte, writer, expected[SENDERS];
  bool had_bytes;
  do
  :: head < SENDERS * MESSAGES ->
     sequence[head % SLOTS] == head + 1;
     atomic { writer = from[head % SLOTS]; had_bytes = is_long[head % SLOTS] };
     if :: fault == FREED_BEFORE_READING -> free_room() :: else fi;
     assert((had_bytes -> ring[head_byte % BYTES] : in_slot[head % SLOTS]) ==
            content(writer, expected[writer]));
     free_room();
     d_step { expected[writer]++; head++; head_byte = head_byte + had_bytes }
  :: else -> break
  od
}

init {
  atomic {
    c_code { now.fault = getenv("FAULT") ? atoi(getenv("FAULT")) : 0; };
    run owner(); run sender(0); run sender(1)
  }
}
