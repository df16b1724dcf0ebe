#include "report.hpp"

#include "model/file.hpp"
#include "settings/values.hpp"

namespace isomer {
namespace {

using model::Operation;

std::string indented(std::string_view lines) {
  std::string text;
  for (const char letter : lines) {
    if (text.empty() || text.back() == '\n') text += "  ";
    text += letter;
  }
  return text;
}

std::string thresholds_as_text(const model::Tuning& tuning) {
  std::string text;
  const auto add = [&](std::string_view name, std::size_t size) {
    text += fmt::format("  {:<46}{}\n", name, format_size(size));
  };
  add("longest eager message between nodes", tuning.network_eager_limit);
  add("shortest copy by the kernel", tuning.shortest_kernel_copy);
  add("piece of a staged copy of 64KiB", tuning.staged_piece(64 * kibibyte));
  add("longest piece", tuning.longest_piece);
  add("shortest message stored past the caches", tuning.shortest_uncached);
  add("longest unsplit reduction on a node, in all", tuning.longest_whole_reduction);
  add("shortest slice of a reduction between nodes", tuning.shortest_slice);
  for (const std::size_t size : {std::size_t{8}, 64 * kibibyte}) {
    text += fmt::format("  {:<46}{} for 8 nodes, {} for 64, {} for 1024\n",
                        "radix of a " + label_of({Operation::broadcast, size}),
                        tuning.broadcast_radix(size, 8), tuning.broadcast_radix(size, 64),
                        tuning.broadcast_radix(size, 1024));
  }
  return text;
}

std::string scope_as_text(const Scope& scope, std::string_view model::Formulas::*formula) {
  constexpr std::string_view columns = "  {:<18}{:>10}{:>10}{:>7}  {}\n";
  std::string text = fmt::format("\n{}: two ranks\n", scope.title);
  text += fmt::format(columns, "operation", "predicted", "measured", "error", "formula");
  for (const Comparison& row : scope.rows) {
    text += fmt::format(columns, label_of(row.trial), format_time(row.predicted),
                        format_time(row.measured), fmt::format("{:+.0f}%", 100 * row.error()),
                        model::formulas_of(row.trial.operation).*formula);
  }
  return text;
}

std::string forecast_as_text(const model::Tuning& tuning) {
  std::string text = "\nAt 100,000 ranks on 1,000 nodes: a prediction, not a measurement\n";
  for (const Trial& trial : trials) {
    const double time = model::cost(trial.operation, {trial.size, 100'000, 1'000}, tuning);
    text += fmt::format("  {:<18}{:>10}\n", label_of(trial), format_time(time));
  }
  return text + "  It assumes that the network is not congested and that no rank is late.\n";
}

}  // namespace

std::string label_of(const Trial& trial) {
  const std::string_view name = model::name_of(trial.operation);
  if (trial.size == 0) return std::string(name);
  return fmt::format("{} {}{}", name, format_size(trial.size), trial.size < kibibyte ? "B" : "");
}

std::string format_time(double nanoseconds) {
  for (const std::string_view unit : {"ns", "us", "ms"}) {
    if (nanoseconds < 999.5) return fmt::format("{:.3g} {}", nanoseconds, unit);
    nanoseconds /= 1000;
  }
  return fmt::format("{:.3g} s", nanoseconds);
}

std::string survey_as_text(const Survey& survey) {
  const model::Tuning tuning(survey.machine);
  std::string text;
  if (!survey.disturbance.empty())
    text += "These figures are wrong, since " + survey.disturbance + ".\n\n";
  for (const std::string& note : survey.notes) text += note + "\n\n";
  return text + "Parameters\n" + indented(model::fields_as_text(survey.machine)) +
         "\nThresholds and trees that follow\n" + thresholds_as_text(tuning) +
         "\nIn the formulas\n" + indented(model::formula_legend()) +
         scope_as_text(survey.node, &model::Formulas::on_a_node) +
         scope_as_text(survey.network, &model::Formulas::between_nodes) + forecast_as_text(tuning);
}

}  // namespace isomer
