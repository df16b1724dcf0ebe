#include "mpi/files/file_transfer.hpp"

#include <chrono>
#include <numeric>

#include "collectives/blocking.hpp"
#include "mpi/datatypes/checked_arithmetic.hpp"

namespace isomer::mpi {
namespace {

using Start = TransferArguments::Start;

/// Runs `step`, which returns the bytes that it has moved, and counts those if counting is on.
template <class Step>
std::size_t counted(File& file, Direction direction, Step step) {
  if (!statistics::is_on()) return step();
  const auto start = std::chrono::steady_clock::now();
  const std::size_t moved = step();
  statistics::count_in_file(file.posix().path(), direction == Direction::write, moved,
                            std::chrono::steady_clock::now() - start);
  return moved;
}

/// Collective: moves the shared pointer past all ranks' bytes, and gives where this rank's start.
std::size_t claim_in_rank_order(File& file, std::size_t size) {
  collectives::Group& group = file.group();
  std::vector<std::size_t> sizes(static_cast<std::size_t>(group.size()));
  collectives::allgather(group, bytes_of(size), sizes.data());
  std::size_t first = 0;
  if (file.is_first_member())
    first = file.shared_pointer().advance(std::reduce(sizes.begin(), sizes.end()));
  collectives::broadcast(group, writable_bytes_of(first), 0);
  return std::reduce(sizes.begin(), sizes.begin() + group.own_index(), first);
}

}  // namespace

FileTransfer::FileTransfer(File& file, const TransferArguments& given)
    : file_(file),
      view_(file.view),
      type_(datatype_of(given.type)),
      buffer_(const_cast<void*>(given.buffer)),
      access_{given.direction, &view_->bytes, 0, buffer_of(given.buffer, given.count, given.type)} {
  if (access_.is_write()) {
    file.require_writable();
  } else if (file.has_mode(MPI_MODE_WRONLY)) {
    fail(MPI_ERR_ACCESS, "'{}' was opened with MPI_MODE_WRONLY", file.posix().path());
  }
  const Representation& representation = view_->representation;
  const auto& convert = access_.is_write() ? representation.write : representation.read;
  if (convert && access_.data.size != 0) {
    const MPI_Count each = representation.in_file(*type_).shape.size;
    size_in_file_ = static_cast<std::size_t>(each);
    converted_.resize(static_cast<std::size_t>(checked_product(each, given.count)));
    if (access_.is_write()) convert(buffer_, *type_, access_.data.size, converted_.data());
    access_.data = layout::Buffer::of(converted_);
  }
  if (access_.data.size % view_->unit != 0) {
    fail(MPI_ERR_TYPE, "{} bytes are no whole number of the view's etypes, which have {}",
         access_.data.size, view_->unit);
  }
  if (given.start != Start::in_rank_order) start_at(claim_position(given));
}

std::size_t FileTransfer::claim_position(const TransferArguments& given) {
  if (given.start == Start::shared_pointer)
    return file_.shared_pointer().advance(access_.data.size);
  file_.require_seekable();
  if (given.start == Start::own_pointer) return file_.own_pointer.fetch_add(access_.data.size);
  return view_->position_of(given.offset);
}

/// A view may have an end, and then a read stops there.
void FileTransfer::start_at(std::size_t position) {
  const std::size_t room = view_->bytes.size() - std::min(position, view_->bytes.size());
  if (access_.data.size > room && access_.is_write()) {
    fail(MPI_ERR_ARG, "the view has no {} bytes from offset {} on", access_.data.size,
         position / view_->unit);
  }
  access_.data.size = std::min(access_.data.size, room);
  access_.position = position;
}

std::size_t FileTransfer::move(const io::IndependentTuning& tuning) const {
  return io::transfer_alone(file_.posix(), access_, tuning);
}

std::size_t FileTransfer::finish(std::size_t moved) {
  if (size_in_file_ == 0) return moved;
  const std::size_t size =
      moved / size_in_file_ * type_->size() + size_of_cut_element(moved % size_in_file_);
  if (!access_.is_write() && size != 0)
    view_->representation.read(buffer_, *type_, size, converted_.data());
  return size;
}

/// Its whole etypes count, since the standard has a converted datatype consist of etypes.
std::size_t FileTransfer::size_of_cut_element(std::size_t in_file) const noexcept {
  const std::size_t etype_size = view_->etype->size();
  if (size_in_file_ / view_->unit * etype_size != type_->size()) return 0;
  const std::size_t size = in_file / view_->unit * etype_size;
  return elements_in(*type_->typemap().signature.of, static_cast<MPI_Count>(size)) == MPI_UNDEFINED
             ? 0
             : size;
}

std::size_t transfer_alone(File& file, const TransferArguments& given) {
  FileTransfer transfer(file, given);
  return transfer.finish(transfer.move_and_count(file.independent_tuning()));
}

std::size_t FileTransfer::move_and_count(const io::IndependentTuning& tuning) const {
  return counted(file_, access_.direction, [&] { return move(tuning); });
}

/// A rank whose arguments are wrong takes part with no bytes.
std::size_t transfer_together(File& file, const TransferArguments& given) {
  Outcome outcome = file.new_outcome();
  std::optional<FileTransfer> transfer;
  outcome.attempt([&] {
    file.require_no_split();
    transfer.emplace(file, given);
  });
  if (given.start == Start::in_rank_order) {
    const std::size_t position =
        claim_in_rank_order(file, transfer ? transfer->access().data.size : 0);
    outcome.attempt([&] { transfer->start_at(position); });
  }
  if (outcome.has_failed()) transfer.reset();

  std::size_t size = 0;
  outcome.attempt_anyway([&] {
    const std::size_t moved = counted(file, given.direction, [&] {
      const io::Access nothing{given.direction, &file.view->bytes, 0, {}};
      const std::optional together =
          file.try_transfer_together(transfer ? transfer->access() : nothing);
      return together ? *together : transfer ? transfer->move(file.independent_tuning()) : 0;
    });
    if (transfer) size = transfer->finish(moved);
  });
  outcome.agree(file.group());
  return size;
}

}  // namespace isomer::mpi
