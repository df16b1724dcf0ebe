#include "options/placement_values.hpp"

#include <algorithm>
#include <span>

#include "options/lists.hpp"
#include "settings/values.hpp"

namespace isomer::oshrun {
namespace {

constexpr std::string_view level_choices =
    "hwthread, core, l1cache, l2cache, l3cache, numa, package (or socket)";

std::optional<Level> level_named(std::string word) {
  if (word == "socket") return Level::package;
  if (word == "board") return Level::machine;
  if (word.size() == 2 && word[0] == 'l') word += "cache";
  if (word.ends_with("dcache") || word.ends_with("ucache")) word.erase(word.size() - 6, 1);
  const auto* const found = std::ranges::find(level_names, word);
  if (found == level_names.end()) return std::nullopt;
  return static_cast<Level>(found - level_names.begin());
}

/// Modifiers follow colons or commas, but a comma before a digit continues a list of CPUs.
Words parts_of(std::string_view text) {
  std::string word = as_keyword(text);
  for (std::size_t i = 0; i + 1 < word.size(); ++i) {
    if (word[i] == ',' && std::isdigit(static_cast<unsigned char>(word[i + 1])) == 0) word[i] = ':';
  }
  return split(word, ":");
}

void set_map_modifier(Placement& placement, const std::string& word) {
  if (word.starts_with("pe=")) {
    placement.cpus_per_rank = count_of("CPUs for a rank", word.substr(3));
  } else if (word.starts_with("pe-list=")) {
    set_cpu_set(placement, word.substr(8));
  } else if (word == "ordered") {
    placement.map_by = Unit{Level::core};
  } else if (word == "oversubscribe" || word == "nooversubscribe") {
    placement.oversubscribes = word == "oversubscribe";
  } else if (word == "hwtcpus" || word == "corecpus") {
    placement.uses_hwthreads = word == "hwtcpus";
  } else if (word == "span") {
    placement.spreads_over_hosts = true;
    placement.ranks_by_host = placement.ranks_by_host.value_or(false);
  } else if (placement.map_by && parse_count(word)) {
    placement.map_by->objects = count_of("objects", word);
  } else {
    fail(
        "'{}' is none of PE=N, PE-LIST=CPUS, ordered, span, hwtcpus, corecpus, oversubscribe and "
        "nooversubscribe",
        word);
  }
}

/// Such as "0+2,1+3", in the system's numbers.
std::vector<Processors> listed_processors(const std::string& text) {
  std::vector<Processors> places;
  for (std::string entry : split(text, ",")) {
    std::ranges::replace(entry, '+', ',');
    const auto ranges = parse_ranges(entry);
    constexpr int most_processors = 1 << 14;
    if (!ranges || std::ranges::max(*ranges, {}, &Range::last).last >= most_processors) {
      fail("user: takes processors for each rank, such as user:0+2,1+3");
    }
    Processors& place = places.emplace_back();
    for (const Range& range : *ranges) {
      for (int id = range.first; id <= range.last; ++id) place.push_back(id);
    }
    std::ranges::sort(place);
    place.erase(std::unique(place.begin(), place.end()), place.end());
  }
  return places;
}

void set_bind_modifier(Placement& placement, const std::string& word) {
  if (word == "overload-allowed" || word == "overload" || word == "no-overload") {
    placement.overloads = word != "no-overload";
  } else if (word == "if-supported") {
    placement.binding_is_optional = true;
  } else if (word == "report") {
    placement.reports_bindings = true;
  } else if (placement.binding == Binding::unit && parse_count(word)) {
    placement.bind_to.objects = count_of("objects", word);
  } else {
    fail("'{}' is none of a count, overload-allowed, no-overload, if-supported and report", word);
  }
}

}  // namespace

void set_map_by(Placement& placement, std::string_view text) {
  const Words all = parts_of(text);
  std::span<const std::string> parts = all;
  placement.map_by.reset();
  placement.per_unit = 0;
  placement.spreads_over_hosts = parts[0] == "node";
  if (parts[0] == "ppr") {
    const auto level = parts.size() < 3     ? std::nullopt
                       : parts[2] == "node" ? Level::machine
                                            : level_named(parts[2]);
    if (!level) fail("ppr takes a count and node or an object, as in ppr:2:socket");
    const int count = count_of("ranks", parts[1]);
    if (level == Level::machine) {
      placement.per_host = count;
      placement.per_host_is_limit = true;
    } else {
      placement.map_by = Unit{*level};
      placement.per_unit = count;
    }
    parts = parts.subspan(3);
  } else if (const std::optional<Level> level = level_named(parts[0])) {
    placement.map_by = Unit{*level};
    parts = parts.subspan(1);
  } else if (parts[0] == "slot" || parts[0] == "node" || (parts[0].empty() && parts.size() > 1)) {
    parts = parts.subspan(1);
  } else if (!parts[0].starts_with("pe=") && !parts[0].starts_with("pe-list=")) {
    fail("it must be slot, node, {} or ppr:N:OBJECT", level_choices);
  }
  for (const std::string& word : parts) set_map_modifier(placement, word);
}

void set_rank_by(Placement& placement, std::string_view text) {
  const Words parts = parts_of(text);
  const std::string& word = parts[0];
  placement.rank_by = word == "fill" || parts.back() == "fill" ? Level::core : level_named(word);
  placement.ranks_across_units = word == "span";
  placement.ranks_by_host = word == "node";
  const bool is_known = level_named(word) || word == "slot" || word == "node" ||
                        (parts.size() == 1 && (word == "fill" || word == "span"));
  if (!is_known || parts.size() > 2 || (parts.size() == 2 && parts[1] != "fill")) {
    fail("it must be slot, node, fill, span, or {}, which :fill may follow", level_choices);
  }
}

void set_bind_to(Placement& placement, std::string_view text) {
  const Words all = parts_of(text);
  std::span<const std::string> modifiers = std::span(all).subspan(1);
  if (const std::optional<Level> level = level_named(all[0])) {
    placement.binding = Binding::unit;
    placement.bind_to = {*level};
  } else if (all[0] == "share" || all[0] == "none") {
    placement.binding = all[0] == "share" ? Binding::share : Binding::none;
  } else if (all[0] == "user" && all.size() > 1) {
    placement.binding = Binding::listed;
    placement.listed = listed_processors(all[1]);
    modifiers = modifiers.subspan(1);
  } else if (all[0] == "cpu-list" || all[0] == "cpulist") {  // Open MPI 4's, beside --cpu-list
    const bool is_ordered = all.size() > 1 && all[1] == "ordered";
    placement.binding = is_ordered ? Binding::unit : Binding::none;
    placement.bind_to = {Level::core};
    if (is_ordered) modifiers = modifiers.subspan(1);
  } else {
    fail("it must be share, none, {} or user:LIST", level_choices);
  }
  for (const std::string& word : modifiers) set_bind_modifier(placement, word);
}

void set_cpu_set(Placement& placement, std::string_view text) {
  if (!parse_ranges(text)) fail("it must be a list of CPUs, such as 0-3,8");
  placement.cpu_set = text;
}

}  // namespace isomer::oshrun
