// The parameters of one node, from plain loads, stores and copies on shared memory.
#include <hwloc.h>
#include <shmem.h>

#include <algorithm>
#include <atomic>
#include <vector>

#include "job/job.hpp"
#include "layout/reduction.hpp"
#include "measure/gauge.hpp"
#include "platform/cpu.hpp"
#include "platform/topology.hpp"
#include "progress/wait.hpp"
#include "transport/shm/kernel_copy.hpp"
#include "transport/shm/stores.hpp"

namespace isomer::measure {
namespace {

/// The largest above this rank's first core that serves no other core. 0 if none is known.
double own_cache_size() {
  hwloc_topology* const topology = machine_topology();
  double size = 0;
  hwloc_obj_t part = hwloc_get_pu_obj_by_os_index(topology, sched_getcpu());
  for (; part != nullptr; part = part->parent) {
    if (hwloc_get_nbobjs_inside_cpuset_by_type(topology, part->cpuset, HWLOC_OBJ_CORE) > 1) break;
    // A third level is shared, though a small virtual machine may show it above one core.
    if (part->type == HWLOC_OBJ_L1CACHE || part->type == HWLOC_OBJ_L2CACHE) {
      size = static_cast<double>(part->attr->cache.size);
    }
  }
  return size;
}

class NodeGauge final : public Gauge {
 public:
  explicit NodeGauge(Timer& timer) : timer_(timer) {
    own_->private_memory = address_of(from_.data());
    shmem_barrier_all();
  }
  ~NodeGauge() override { shmem_free(own_); }

  double hop() override {
    return timer_("line", [&] { pass_turn([] {}, [] {}); }) / 2;
  }

  void sample(double hop, Figures& into) override {
    if (cache_size_ != 0) into["cache_size"] = cache_size_;
    sample_own_core(into);
    sample_kernel_copy(into);
    if (job::ranks_outnumber_cores())
      return;  // the ranks would time each other's turns on the core
    into["line"] = hop;
    std::atomic<long>& common = (rank_ == 0 ? own_ : other_)->counter;
    into["contention"] = timer_("contention", [&] { ++common; });
    into["staged_byte"] = (staged_hop() - hop) / (2 * staged_size);
  }

 private:
  static constexpr std::size_t line_count = 256;
  static constexpr std::size_t staged_size = 16 * kibibyte;
  static constexpr std::size_t copied_size = 96 * kibibyte;  // beyond the first level of cache

  struct alignas(false_sharing_range) Line {
    std::atomic<long> turn;
  };

  struct Shared {
    std::array<Line, line_count> lines;
    alignas(false_sharing_range) std::atomic<long> counter;
    alignas(false_sharing_range) std::uint64_t private_memory;
    Pages stage;
  };

  template <class Write, class Read>
  void pass_turn(Write write, Read read) {
    const long turn = ++turns_;
    // Some lines lie further from the cores than others, and a ring uses them all.
    const std::size_t line = static_cast<std::size_t>(turn) % line_count;
    // Release and acquire: what was written is seen with the turn.
    const auto speak = [&] {
      write();
      other_->lines[line].turn.store(turn, std::memory_order_release);
    };
    const auto listen = [&] {
      const Line& own_line = own_->lines[line];
      wait_until<Watch::first>(
          [&] { return own_line.turn.load(std::memory_order_acquire) >= turn; });
      read();
    };
    take_turns(rank_, speak, listen);
  }

  double staged_hop() {
    // The pieces go round a ring, as a message's do.
    const auto offset = [&] { return turns_ * staged_size % sizeof(Pages); };
    const auto copy_in = [&] {
      transport::write_long_for(1 - rank_, {&other_->stage[offset()], staged_size}, from_.data());
    };
    const auto copy_out = [&] {
      copy_prefetching(to_.data(), &own_->stage[offset()], staged_size);
    };
    return timer_("staged", [&] { pass_turn(copy_in, copy_out); }) / 2;
  }

  /// Rank 1 waits meanwhile, as the target of an operation does.
  template <class Step>
  double alone(const char* name, Step step) {
    return rank_ == 0 ? timer_(name, step) : timer_(name, [] {});
  }

  void sample_own_core(Figures& into) {
    long word = 0;
    into["atomic"] = alone("atomic", [&counter = own_->counter] { ++counter; });
    // At an unlucky address, the store holds up a later load.
    std::byte* const to = &own_->stage[samples_++ % line_count * cache_line];
    into["call"] = alone("call", [&word, to] { shmem_putmem(to, &word, 8, 0); });
    const auto copy = [&] { keep(std::memcpy(to_.data(), from_.data(), copied_size)); };
    into["copy_byte"] = alone("copy", copy) / copied_size;
    const std::size_t half = spilling_.size() / 2;
    const auto spill = [&] { keep(std::memcpy(&spilling_[half], spilling_.data(), half)); };
    into["spilled_byte"] = alone("spill", spill) / static_cast<double>(half);
    const layout::Reduction sum = layout::reduction_for<double>(layout::Operation::sum);
    const auto add = [&] {
      sum(from_.data(), to_.data(), to_.data(), staged_size / sizeof(double));
    };
    into["combine_byte"] = alone("combine", add) / staged_size;
  }

  void sample_kernel_copy(Figures& into) {
    const auto read = [&](std::size_t size) {
      return transport::read_by_kernel(1, other_->private_memory, {to_.data(), size});
    };
    int is_allowed = rank_ == 0 && transport::kernel_may_copy(1) && read(8);
    MPI_Bcast(&is_allowed, 1, MPI_INT, 0, MPI_COMM_WORLD);
    if (is_allowed == 0) return;
    const double start = into["kernel_call"] = alone("kernel call", [&] { read(8); });
    into["kernel_byte"] = (alone("kernel copy", [&] { read(copied_size); }) - start) / copied_size;
  }

  Timer& timer_;
  int rank_ = job::rank();
  double cache_size_ = own_cache_size();
  Shared* own_ = new (shmem_align(alignof(Shared), sizeof(Shared))) Shared{};
  Shared* other_ = static_cast<Shared*>(shmem_ptr(own_, 1 - rank_));
  Pages from_{};
  Pages to_{};
  std::vector<std::byte> spilling_ =
      std::vector<std::byte>(std::max(4 * static_cast<std::size_t>(cache_size_), 2 * mebibyte));
  std::size_t samples_ = 0;
  long turns_ = 0;
};

}  // namespace

std::unique_ptr<Gauge> make_node_gauge(Timer& timer) { return std::make_unique<NodeGauge>(timer); }

}  // namespace isomer::measure
