// The input is a saved model. Thresholds are derived from any that is accepted.
#include <algorithm>

#include "fuzz/target.hpp"
#include "model/file.hpp"
#include "model/tuning.hpp"
#include "util/error.hpp"

namespace fuzz {
namespace {

namespace model = isomer::model;

void read_model(std::string_view input) {
  const model::Reading reading = model::parse(input);
  if (const auto* const damage = std::get_if<model::Damage>(&reading)) {
    const auto is_printable = [](char letter) { return letter >= ' ' && letter <= '~'; };
    require(std::ranges::all_of(damage->reason, is_printable), "a reason is safe to print");
    throw isomer::Error(damage->reason);
  }
  const auto& machine = std::get<model::Parameters>(reading);
  require(std::holds_alternative<model::Parameters>(model::parse(model::file_text(machine))),
          "a model that was read can be saved and read again");
  const model::Tuning tuning(machine);
  for (const std::size_t size : {std::size_t{1}, std::size_t{1} << 20, std::size_t{1} << 40}) {
    require(tuning.staged_piece(size) > 0, "a piece is not empty");
    require(tuning.broadcast_radix(size, 1000) >= 2, "a broadcast spreads");
  }
}

std::string model_at(double model::Unit::*bound) {
  std::string text = "format = 1\r\n";
  for (const model::Field& field : model::fields()) {
    text += fmt::format("{}={}\r", field.name, field.unit.*bound);
  }
  return text;
}

std::vector<Seed> models() {
  return {
      {"BuiltIn", model::file_text({})},
      {"Fastest", model_at(&model::Unit::least)},
      {"Slowest", "\xEF\xBB\xBF" + model_at(&model::Unit::most)},
      {"Incomplete", "format = 1\nline = 80 # ns", "ends without contention"},
      {"ControlCharacters", "format = 1\n\x1b[2J = 1", "no parameter '?[2j'"},
  };
}

const Enrolment model_target({"model_file", read_model, models});

}  // namespace
}  // namespace fuzz
