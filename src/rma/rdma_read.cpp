#include "rma/rdma_read.hpp"

#include <algorithm>

#include "symmetric_heap/arena.hpp"
#include "transport/endpoint.hpp"

namespace isomer::rma {
namespace {

using transport::Backlog;

/// Of contiguous memory. The next is registered while the last is on its way.
constexpr std::size_t longest_segment = 4 * mebibyte;

/// For all reads together. None waits for a peer's processor, so a stage is always free again soon.
constexpr std::size_t most_stages = 64;
std::size_t stages_in_use = 0;

/// Its segments keep it alive, and while it is in the backlog it keeps itself.
struct Read final : transport::PendingSend, std::enable_shared_from_this<Read> {
  Step try_step() override;
  void abandon() noexcept override { const std::shared_ptr last = std::move(self); }

  transport::Rdma* rdma = nullptr;
  std::shared_ptr<transport::RemoteMemory> from;
  layout::Buffer into;
  std::size_t position = 0;  // in `into`, of the first byte
  std::size_t size = 0;
  std::shared_ptr<Callback> done;
  std::size_t started = 0;
  std::size_t under_way = 0;  // segments
  std::shared_ptr<Read> self;
};

class Segment final : public Callback {
 public:
  Segment(std::shared_ptr<Read> read, std::size_t position, std::size_t size)
      : read_(std::move(read)), position_(position), size_(size) {
    if (read_->into.is_contiguous()) return;
    stage_ = arena::Block(stage_size, arena::Contents::any);
    ++stages_in_use;
  }

  Bytes destination() const noexcept {
    return {stage_.offset() != 0 ? stage_.data() : read_->into.origin + position_, size_};
  }

  void on_complete() override {
    if (stage_.offset() != 0) {
      read_->into.unpack(position_, destination());
      --stages_in_use;
    }
    if (--read_->under_way == 0 && read_->started == read_->size) read_->done->on_complete();
  }

 private:
  std::shared_ptr<Read> read_;
  std::size_t position_;
  std::size_t size_;
  arena::Block stage_;
};

Read::Step Read::try_step() {
  if (under_way == segments_at_once || (!into.is_contiguous() && stages_in_use == most_stages))
    return Step::stalled;
  const std::size_t offset = started;
  const std::size_t length =
      std::min(size - offset, into.is_contiguous() ? longest_segment : stage_size);
  const auto segment = std::make_shared<Segment>(shared_from_this(), position + offset, length);
  started += length;
  ++under_way;
  rdma->read(segment->destination(), {from, offset}, segment);
  if (started != size) return Step::advanced;
  self.reset();
  return Step::finished;
}

}  // namespace

void start_rdma_read(ProcessId owner, const transport::MemoryKey& key, const layout::Buffer& into,
                     std::size_t position, std::size_t size, std::shared_ptr<Callback> done) {
  const auto read = std::make_shared<Read>();
  read->rdma = transport::main_endpoint->rdma_to(owner);
  read->from = read->rdma->open(owner, key);
  read->into = into;
  read->position = position;
  read->size = size;
  read->done = std::move(done);

  Backlog& backlog = transport::main_endpoint->backlog();
  using Step = Read::Step;
  Step step = backlog.holds({owner}, Backlog::Queue::rdma_reads) ? Step::stalled : Step::advanced;
  while (step == Step::advanced) step = read->try_step();
  if (step == Step::finished) return;
  backlog.push({owner}, Backlog::Queue::rdma_reads, *read);
  read->self = read;
}

}  // namespace isomer::rma
