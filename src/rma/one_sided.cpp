#include "rma/one_sided.hpp"

#include "model/tuning.hpp"
#include "transport/shm/kernel_copy.hpp"

namespace isomer::rma {
namespace {

using statistics::Path;

bool kernel_reaches(const Target& target) {
  return target.address != 0 && processes::is_local(target.process) &&
         transport::kernel_may_copy(target.process);
}

bool is_worth_a_system_call(std::size_t size) noexcept {
  return size >= model::tuning().shortest_kernel_copy;
}

}  // namespace

std::optional<Path> try_get_alone(const layout::Buffer& into, const Target& from) {
  if (from.mapped != nullptr) {
    into.unpack(0, {from.mapped, into.size});
    finish_loads();
    return Path::direct;
  }
  const bool is_read =
      into.is_contiguous() && kernel_reaches(from) &&
      transport::read_by_kernel(from.process, from.address, {into.origin, into.size});
  return is_read ? std::optional(Path::kernel) : std::nullopt;
}

Path put(Context& context, const Target& to, ConstBytes data, Next next) {
  if (to.mapped != nullptr) {
    put(Mapped{to.mapped}, data);
    return Path::direct;
  }
  if (is_worth_a_system_call(data.size()) && kernel_reaches(to) &&
      !transport::would_help(to.process, data.size()) &&
      transport::write_by_kernel(to.process, to.address, data)) {
    return Path::kernel;
  }
  return context.put(to, data, Reuse::on_return, next);
}

Path get(Context& context, Bytes into, const Target& from, Next next) {
  if (from.mapped != nullptr || is_worth_a_system_call(into.size())) {
    if (const auto path = try_get_alone(layout::Buffer::of(into), from)) return *path;
  }
  return context.get(into, from, Ready::after_quiet, next);
}

}  // namespace isomer::rma
