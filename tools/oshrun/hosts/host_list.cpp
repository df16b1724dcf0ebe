#include "hosts/host_list.hpp"

#include <arpa/inet.h>
#include <sys/utsname.h>

#include <algorithm>
#include <map>

#include "options/lists.hpp"
#include "options/text_file.hpp"
#include "settings/values.hpp"

namespace isomer::oshrun {
namespace {

bool is_ipv6_address(const std::string& text) {
  in6_addr address{};
  return inet_pton(AF_INET6, text.c_str(), &address) == 1;
}

/// A leading dash would make it an option of ssh.
bool is_plain_name(std::string_view text) {
  const auto fits = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '.' || letter == '-' || letter == '_';
  };
  return !text.empty() && text.front() != '-' && std::ranges::all_of(text, fits);
}

/// "[user@]name[:slots]". An IPv6 address needs brackets before a number of slots.
Host parse_host(std::string_view text) {
  Host host{std::string(text)};
  const std::size_t at = text.find('@');
  if (at != std::string_view::npos) {
    host.user = text.substr(0, at);
    host.name.erase(0, at + 1);
  }
  const std::size_t colon = host.name.rfind(':');
  std::optional<std::string> slots;
  if (colon != std::string::npos && !host.name.ends_with(']') && !is_ipv6_address(host.name)) {
    slots = host.name.substr(colon + 1);
    host.name.erase(colon);
  }
  if (host.name.starts_with('[') && host.name.ends_with(']')) {
    host.name = host.name.substr(1, host.name.size() - 2);
  }
  if ((!is_plain_name(host.name) && !is_ipv6_address(host.name)) ||
      (at != std::string_view::npos && !is_plain_name(host.user))) {
    fail("'{}' is not a host, such as a or a:4", text);
  }
  if (slots) host.slots = count_of("slots", *slots);
  return host;
}

int port_in(const std::string& text) {
  const std::size_t port = parse_count(text).value_or(0);
  if (port < 1 || port > UINT16_MAX) fail("'{}' is not a port", text);
  return static_cast<int>(port);
}

void set_field(Host& host, const std::string& field) {
  const Words sides = split(field, "=");
  const std::string key = sides.size() == 2 ? as_keyword(sides[0]) : "";
  if (key == "slots" || key == "slot" || key == "cpu" || key == "count") {
    if (host.slots) fail("'{}' gives the slots of {} a second time", field, host.name);
    host.slots = count_of("slots", sides[1]);
  } else if (key == "max_slots" || key == "max-slots") {
    host.most_slots = count_of("slots", sides[1]);
  } else if ((key == "user" || key == "username") && is_plain_name(sides[1])) {
    host.user = sides[1];
  } else if (key == "port") {
    host.port = port_in(sides[1]);
  } else {
    fail("'{}' follows the host, but only slots=N, max_slots=N, user=NAME or port=N may", field);
  }
}

/// Joins "slots = 4" and "a : 4" into one word each, and drops a comment that touches a word.
Words fields_of(const Words& words) {
  Words fields;
  const auto joins = [](char letter) { return letter == '=' || letter == ':'; };
  for (const std::string& whole : words) {
    const std::string word = whole.substr(0, std::min(whole.find('#'), whole.find("//")));
    if (!word.empty()) {
      if (fields.empty() || !(joins(fields.back().back()) || joins(word.front()))) {
        fields.emplace_back();
      }
      fields.back() += word;
    }
    if (word.size() != whole.size()) break;
  }
  return fields;
}

}  // namespace

Hosts parse_host_list(std::string_view text) {
  Hosts hosts;
  for (const std::string& entry : split(text, ",")) {
    // A list that `tr '\n' ,` has made ends in a comma.
    if (!trimmed(entry).empty()) hosts.push_back(parse_host(trimmed(entry)));
  }
  if (hosts.empty()) fail("it names no host");
  return hosts;
}

Hosts parse_host_file(const std::string& path, std::string_view text) {
  Hosts hosts;
  for_each_line(path, text, [&](const Words& words) {
    const Words fields = fields_of(words);
    if (fields.empty()) return;
    Host host = parse_host(fields.front());
    for (std::size_t i = 1; i < fields.size(); ++i) set_field(host, fields[i]);
    if (!host.slots) host.slots = host.most_slots;
    if (host.most_slots && host.slots > host.most_slots) fail("slots is more than max_slots");
    hosts.push_back(std::move(host));
  });
  if (hosts.empty()) fail("it names no host");
  return hosts;
}

Hosts merged(const Hosts& hosts) {
  const auto sum = [](int one, int other) { return std::min(one + other, most_ranks); };
  Hosts result;
  std::map<std::string, std::size_t> index_of;
  for (const Host& host : hosts) {
    const auto [entry, is_new] = index_of.emplace(as_keyword(host.name), result.size());
    if (is_new) {
      result.push_back(host);
      continue;
    }
    Host& first = result[entry->second];
    const int more = host.slots.value_or(1);
    if (first.most_slots || host.most_slots) {
      first.most_slots =
          sum(first.most_slots.value_or(first.slots.value_or(1)), host.most_slots.value_or(more));
    }
    first.slots = sum(first.slots.value_or(1), more);
  }
  return result;
}

std::string format_host_file(const Hosts& hosts) {
  std::string text;
  for (const Host& host : hosts) {
    text += host.user.empty() ? host.name : host.user + '@' + host.name;
    if (host.slots) text += fmt::format(" slots={}", *host.slots);
    if (host.most_slots) text += fmt::format(" max_slots={}", *host.most_slots);
    if (host.port) text += fmt::format(" port={}", *host.port);
    text += '\n';
  }
  return text;
}

bool is_same_host(std::string_view one, std::string_view other) {
  if (one.size() > other.size()) std::swap(one, other);
  if (one.find('.') == std::string_view::npos) other = other.substr(0, other.find('.'));
  return one.size() == other.size() && as_keyword(one) == as_keyword(other);
}

const std::string& own_host_name() {
  static const std::string name = [] {
    utsname system{};
    uname(&system);
    return std::string(system.nodename);
  }();
  return name;
}

bool is_this_host(std::string_view name) {
  return name == "127.0.0.1" || name == "::1" || is_same_host(name, "localhost") ||
         is_same_host(name, own_host_name());
}

}  // namespace isomer::oshrun
