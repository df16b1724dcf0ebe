// One rank hands values to another, in each of three styles: send and receive; put, flush and flag;
// or notified access.
//
// Every rank has the same numbered slots. A slot that is in use is filled once in each round, and
// the application sees to it that the consumer is done with it before it is filled again.
#ifndef ISOMER_BENCH_APPS_HANDOVER_H
#define ISOMER_BENCH_APPS_HANDOVER_H

/// All of `main`: runs `trial` in each style that the arguments choose.
int handover_main(int argc, char** argv, const char* application, void (*trial)(void));

/// Both are collective. A slot holds `length` doubles, and the first round begins at once.
void handover_open(int slots, int length);
void handover_close(void);

/// Each rank calls it once it has given and taken all that belongs to the round.
void handover_next_round(void);

/// This rank's own slot.
double* handover_slot(int slot);

/// Fills the consumer's slot. May wait for the consumer; `values` is then free for reuse.
void handover_give(const double* values, int consumer, int slot);

/// Fills the consumer's slot from this rank's own, which must stay as it is until the close.
/// Never waits for the consumer to take it.
void handover_share(int consumer, int slot);

/// Optional: lets a message land in its slot before it is taken.
void handover_expect(int producer, int slot);

/// Returns the slot once it has been filled in this round. It may be taken many times.
const double* handover_take(int producer, int slot);

/// Quicker, for a consumer that has one producer and takes each slot once, in the order in which
/// they are given. It must then take every slot in this way.
const double* handover_take_next(int producer, int slot);

#endif
