#include "mpi_device/operation.hpp"

#include <fmt/core.h>

#include "matching/context_facts.hpp"
#include "strict/enabled.hpp"

namespace isomer::device {
namespace {

std::string name_of_message(const Key& key, const ContextFacts& facts) {
  if (traffic_of(key.context) != Traffic::program) return "a collective on " + facts.name;
  if (key.tag == matching::any_tag) return fmt::format("a message with any tag on {}", facts.name);
  return fmt::format("a message with tag {} on {}", key.tag, facts.name);
}

}  // namespace

void describe_receive(const Key& pattern, Awaited& awaited) {
  ContextFacts facts = facts_of_context(pattern.context, pattern.source);
  awaited = {name_of_message(pattern, facts), std::move(facts.senders), false};
}

void Operation::describe(Awaited& awaited) const {
  if (kind_ == Kind::receive)
    return describe_receive(static_cast<const Receive*>(this)->key, awaited);
  if (kind_ != Kind::send) return;
  const auto& [receiver, envelope, data, signature] = static_cast<const Send*>(this)->message;
  const ContextFacts facts = facts_of_context(envelope.context, envelope.source);
  const bool is_programs = traffic_of(envelope.context) == Traffic::program;
  awaited = {(is_programs ? "the receipt of " : "") + name_of_message(envelope, facts), {receiver}};
  if (is_programs && strict::enabled) awaited.what += ", since --strict buffers no send";
}

}  // namespace isomer::device
