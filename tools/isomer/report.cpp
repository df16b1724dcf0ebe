#include "report.hpp"

#include "model/algorithms.hpp"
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
  add("shortest RDMA that is worth a round trip", tuning.shortest_rdma_with_round_trip);
  add("longest unsplit reduction on a node, in all", tuning.longest_whole_reduction);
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

std::string algorithms_as_text(int ranks, int nodes, const model::Tuning& tuning) {
  using model::Collective;
  std::string text =
      fmt::format("For {} ranks on {} {}: a prediction, without the steps in shared memory\n",
                  ranks, nodes, nodes == 1 ? "node" : "nodes");
  for (std::size_t index = 0; index < model::collective_names.size(); ++index) {
    const auto collective = static_cast<Collective>(index);
    for (const std::size_t size : {std::size_t{8}, kibibyte, 64 * kibibyte, mebibyte}) {
      const bool has_data = collective != Collective::barrier;
      const model::Decision choice = model::choose_algorithm(
          collective, {has_data ? size : 0, ranks, nodes, (ranks + nodes - 1) / nodes}, tuning);
      const bool is_shared = nodes == 1 && (collective <= Collective::allreduce ||
                                            collective == Collective::allgather);
      const bool is_direct =
          nodes == 1 && (collective == Collective::gather || collective == Collective::scatter);
      text += fmt::format("  {:<16}{:>6}  {:<20}{:>10}\n", model::name_of(collective),
                          has_data ? format_size(size) + (size < kibibyte ? "B" : "") : "",
                          is_shared   ? "shared memory"
                          : is_direct ? "direct"
                                      : model::name_of(choice.algorithm),
                          is_shared || is_direct || ranks == 1 ? "" : format_time(choice.time));
      if (!has_data) break;
    }
  }
  text += "\nThe formulas\n";
  for (const model::Candidate& candidate : model::candidates()) {
    text += fmt::format("  {:<16}{:<20}{}\n", model::name_of(candidate.collective),
                        model::name_of(candidate.algorithm), candidate.formula);
  }
  return text + "\n" + indented(model::algorithm_legend());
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
