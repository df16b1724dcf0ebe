// What `isomer model` and its measuring program agree on. The program prints `name value` lines:
// the parameters that it could measure, the time of each trial, and as `share_lost` how much of its
// cores' time went to other programs.
#pragma once

#include <fmt/core.h>

#include <array>
#include <map>
#include <string>

#include "model/costs.hpp"
#include "util/bytes.hpp"

namespace isomer {

using Figures = std::map<std::string, double, std::less<>>;

struct Trial {
  model::Operation operation;
  std::size_t size;

  std::string key() const { return fmt::format("trial_{}_{}", static_cast<int>(operation), size); }
};

constexpr auto trials = std::to_array<Trial>({
    {model::Operation::put, 8},
    {model::Operation::put, 128 * kibibyte},
    {model::Operation::get, 8},
    {model::Operation::get, 128 * kibibyte},
    {model::Operation::atomic, 8},
    {model::Operation::flush, 8},
    {model::Operation::fence, 0},
    {model::Operation::lock, 0},
    {model::Operation::eager_send, 8},
    {model::Operation::eager_send, 8 * kibibyte},
    {model::Operation::long_send, 256 * kibibyte},
    {model::Operation::barrier, 0},
    {model::Operation::broadcast, 8},
    {model::Operation::reduce, 8},
    {model::Operation::reduce, 4 * kibibyte},
});

}  // namespace isomer
