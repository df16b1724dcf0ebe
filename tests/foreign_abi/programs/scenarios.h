/* Calls whose arguments another ABI spells differently. They need three ranks. */
#pragma once

#define OMPI_OMIT_MPI1_COMPAT_DECLS 0
#include <mpi.h>
#include <string.h>

extern int rank, ranks, left, right;

void expect(int holds, const char* what, const char* file, int line);
#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)

/* How often this thread has called malloc. */
long allocations(void);

void run_message_scenarios(void);
void run_object_scenarios(void);
void run_callback_scenarios(void);
