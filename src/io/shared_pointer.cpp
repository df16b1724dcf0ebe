#include "io/shared_pointer.hpp"

namespace isomer::io {

SharedPointer::SharedPointer(std::uint64_t first_value)
    : owner_(processes::self()), word_(sizeof first_value) {
  copy_bytes(word_.data(), bytes_of(first_value));
  const ProgressGuard guard;
  home_ = {word_.offset(), rma::expose(*this)};
}

SharedPointer::~SharedPointer() {
  context_.reset();
  if (word_.offset() == 0) return;
  const ProgressGuard guard;
  rma::withdraw(home_.region);
}

std::uint64_t SharedPointer::apply(rma::AtomicOp op, std::uint64_t operand) {
  const rma::Atomic atomic{operand, 0, op, sizeof operand};
  std::uint64_t previous = 0;
  if (processes::is_local(owner_)) {
    rma::apply(atomic, arena::base_of(owner_) + home_.offset, &previous);
  } else {
    context_.atomic({owner_, {home_.region, 0}}, atomic, &previous, rma::Ready::on_return);
  }
  return previous;
}

std::byte* SharedPointer::resolve(std::uint64_t offset, std::size_t size) noexcept {
  return fits(offset, size, sizeof(std::uint64_t)) ? word_.data() + offset : nullptr;
}

void SharedPointer::on_refused(ProcessId origin) {
  fail("refused an access from rank {} outside a file's shared pointer", origin);
}

}  // namespace isomer::io
