// Scenarios for three ranks. Each is a correct program unless `errs`, which is so on rank 2 alone.
#pragma once

#include <map>
#include <string_view>

using Scenarios = std::map<std::string_view, void (*)(bool errs)>;

extern int me;

Scenarios mpi_scenarios();
Scenarios shmem_scenarios();
Scenarios window_scenarios();
Scenarios directory_scenarios();
