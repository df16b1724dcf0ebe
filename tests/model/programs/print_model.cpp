// Each rank prints the cost of a line in the model that it has adopted.
#include <fmt/core.h>
#include <shmem.h>

#include "model/tuning.hpp"

int main() {
  shmem_init();
  fmt::print("line {}\n", isomer::model::tuning().parameters.line);
  shmem_finalize();
}
