#include "polling/policy.hpp"

#include <set>
#include <string>
#include <utility>

#include "util/error.hpp"

namespace isomer::polling {
namespace {

constexpr std::string_view default_policy = "fair";

constinit const Registration* registrations = nullptr;

std::string list_choices() {
  std::string list;
  for (const std::string_view name : policy_names())
    list.append(list.empty() ? "" : ", ").append(name);
  return list;
}

}  // namespace

Registration::Registration(std::string_view policy_name, Factory factory) noexcept
    : name(policy_name), make(factory), next(std::exchange(registrations, this)) {}

std::vector<std::string_view> policy_names() {
  std::set<std::string_view> names;
  for (const auto* entry = registrations; entry != nullptr; entry = entry->next) {
    names.insert(entry->name);
  }
  return {names.begin(), names.end()};
}

std::unique_ptr<Policy> make_policy(std::string_view name, Device& device) {
  if (name.empty()) name = default_policy;
  for (const auto* entry = registrations; entry != nullptr; entry = entry->next) {
    if (entry->name == name) return entry->make(device);
  }
  fail("ISOMER_POLLING is '{}', but the choices are {}", name, list_choices());
}

}  // namespace isomer::polling
