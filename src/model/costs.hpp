// What each operation costs, from a machine's parameters and the algorithms of the layers above.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "model/tuning.hpp"

namespace isomer::model {

enum class Operation {
  put,         // until its target has seen a signal behind it
  get,         //
  atomic,      // fetch and add
  flush,       // a put, and the quiet that completes it
  fence,       // MPI_Win_fence
  lock,        // set and clear, with nobody else asking
  eager_send,  // until the receive returns, as for all that follow
  long_send,
  barrier,
  broadcast,
  reduce,  // a sum that every rank gets
};

constexpr auto operation_names =
    std::to_array<std::string_view>({"put", "get", "atomic", "flush", "fence", "lock", "eager send",
                                     "long send", "barrier", "broadcast", "reduce"});

constexpr std::string_view name_of(Operation operation) noexcept {
  return operation_names[static_cast<std::size_t>(operation)];
}

/// The ranks are spread evenly. With several nodes, an operation of two ranks crosses the network.
struct Shape {
  std::size_t size = 0;  // bytes from each rank
  int ranks = 2;
  int nodes = 1;
};

/// In nanoseconds.
double cost(Operation operation, const Shape& shape, const Tuning& tuning) noexcept;

struct Formulas {
  std::string_view on_a_node;
  std::string_view between_nodes;
};

/// `cost` as text, in the symbols that `formula_legend` explains.
Formulas formulas_of(Operation operation) noexcept;
std::string_view formula_legend() noexcept;

}  // namespace isomer::model
