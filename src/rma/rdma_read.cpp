#include "rma/rdma_read.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "transport/endpoint.hpp"

namespace isomer::rma {
namespace {

using transport::Backlog;

/// Of contiguous memory. The next is registered while the last is on its way.
constexpr std::size_t longest_part = 4 * mebibyte;

constexpr std::size_t most_stages = 128;
std::size_t stages_in_use = 0;

/// Its parts keep it alive, and while it is in the backlog it keeps itself.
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
  std::size_t under_way = 0;  // parts
  std::shared_ptr<Read> self;
};

/// The next of a read. Without a stage, a scattered one is short enough for the card's own buffers.
class ReadPart final : public Callback {
 public:
  explicit ReadPart(std::shared_ptr<Read> read)
      : read_(std::move(read)), position_(read_->position + read_->started) {
    const std::size_t left = read_->size - read_->started;
    if (read_->into.is_contiguous()) {
      destination_ = {read_->into.origin + position_, std::min(left, longest_part)};
    } else if ((stage_ = Stage::try_take())) {
      destination_ = stage_->bytes().first(std::min(left, Stage::size));
    } else {
      unstaged_.resize(std::min(left, transport::max_payload));
      destination_ = unstaged_;
    }
  }

  Bytes destination() const noexcept { return destination_; }

  void on_complete() override {
    if (!read_->into.is_contiguous()) read_->into.unpack(position_, destination_);
    if (--read_->under_way == 0 && read_->started == read_->size) read_->done->on_complete();
  }

 private:
  std::shared_ptr<Read> read_;
  std::size_t position_;
  std::unique_ptr<Stage> stage_;
  std::vector<std::byte> unstaged_;
  Bytes destination_;
};

Read::Step Read::try_step() {
  if (under_way == parts_read_at_once) return Step::stalled;
  const auto part = std::make_shared<ReadPart>(shared_from_this());
  const std::size_t offset = std::exchange(started, started + part->destination().size());
  ++under_way;
  rdma->read(part->destination(), {from, offset}, part);
  if (started != size) return Step::advanced;
  self.reset();
  return Step::finished;
}

}  // namespace

std::unique_ptr<Stage> Stage::try_take() try {
  return std::unique_ptr<Stage>(stages_in_use < most_stages ? new Stage : nullptr);
} catch (const Error&) {
  return nullptr;
}

Stage::Stage() : block_(size, arena::Contents::any) { ++stages_in_use; }
Stage::~Stage() { --stages_in_use; }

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
