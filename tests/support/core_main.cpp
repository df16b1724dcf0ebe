// The main program of a rank suite that tests the layers below both faces.
#include "collectives/runtime.hpp"
#include "support/rank_main.hpp"

int main(int argc, char** argv) {
  namespace rma = isomer::rma;
  isomer::collectives::attach(ISOMER_TEST_THREADS ? rma::Threading::concurrent
                                                  : rma::Threading::single);
  rma::open_symmetric_memory();
  const int status = testing_support::run_on_every_rank(argc, argv);
  rma::close_symmetric_memory();
  isomer::collectives::detach();
  return status;
}
