#include "mpi/tools/experiments.hpp"

#include <cmath>
#include <cstring>

#include "util/bytes.hpp"
#include "util/immortal.hpp"

namespace isomer::mpi::tools {
namespace {

constexpr double nanoseconds_per_second = 1e9;

std::mutex experiments_mutex;
Immortal<Experiments> experiments;

}  // namespace

Meter::Meter(const PerformanceVariable& variable, BoundContext context)
    : variable_(&variable), context_(context), value_(variable.sample(context).size()) {
  if (!is_level()) require_counting();
}

void Meter::start() {
  if (is_level()) refuse(MPI_T_ERR_PVAR_NO_STARTSTOP);
  require_counting();
  if (!last_sum_) last_sum_ = variable_->sample(context_);
}

void Meter::stop() {
  if (is_level()) refuse(MPI_T_ERR_PVAR_NO_STARTSTOP);
  catch_up();
  last_sum_.reset();
}

void Meter::read(void* buffer) {
  if (is_level()) {
    value_ = variable_->sample(context_);
  } else {
    require_counting();  // the handle may be older than the runtime
    catch_up();
  }
  copy_value(buffer);
}

void Meter::write(const void* buffer) {
  if (is_level()) refuse(MPI_T_ERR_PVAR_NO_WRITE);
  catch_up();
  if (!variable_->is_timer()) {
    std::memcpy(value_.data(), buffer, value_.size() * sizeof value_[0]);
    return;
  }
  const double time =
      load_unaligned<double>(static_cast<const std::byte*>(buffer)) * nanoseconds_per_second;
  if (!(time >= 0 && time < 0x1p63)) refuse(MPI_T_ERR_INVALID);
  value_[0] = static_cast<std::uint64_t>(std::llround(time));
}

void Meter::reset() {
  if (is_level()) refuse(MPI_T_ERR_PVAR_NO_WRITE);
  catch_up();
  std::ranges::fill(value_, 0);
}

void Meter::read_and_reset(void* buffer) {
  if (is_level()) refuse(MPI_T_ERR_PVAR_NO_ATOMIC);
  // One sample serves both, so nothing that another thread counts meanwhile is lost.
  read(buffer);
  std::ranges::fill(value_, 0);
}

void Meter::catch_up() {
  if (!last_sum_) return;
  const Sample sum = variable_->sample(context_);
  for (std::size_t index = 0; index < sum.size(); ++index) {
    std::uint64_t& last = (*last_sum_)[index];
    // A wait that we saw running may turn out to have ended a moment before we looked.
    if (sum[index] <= last) continue;
    value_[index] += sum[index] - last;
    last = sum[index];
  }
}

void Meter::copy_value(void* buffer) const noexcept {
  static_assert(sizeof value_[0] == sizeof(unsigned long long));
  if (variable_->is_timer()) {
    const double seconds = static_cast<double>(value_[0]) / nanoseconds_per_second;
    std::memcpy(buffer, &seconds, sizeof seconds);
  } else {
    std::memcpy(buffer, value_.data(), value_.size() * sizeof value_[0]);
  }
}

LockedExperiments::LockedExperiments() : guard_(experiments_mutex) {}

Experiments* LockedExperiments::operator->() const noexcept { return &*experiments; }

}  // namespace isomer::mpi::tools
