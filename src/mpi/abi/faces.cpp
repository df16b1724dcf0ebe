#include "mpi/abi/faces.hpp"

#include <utility>

#include "mpi/abi/habits.hpp"
#include "mpi/attributes/attributes.hpp"
#include "mpi/communicators/communicator.hpp"
#include "mpi/datatypes/datatype.hpp"
#include "mpi/requests/wrapped_request.hpp"
#include "mpi/topologies/topology.hpp"
#include "mpi/windows/window.hpp"

namespace isomer::mpi::faces {
namespace {

std::pair<Attributes&, Attributes::Owner> attributes_of(Object::Kind kind, void* handle) {
  require_running();
  if (kind == Communicator::kind) {
    Communicator& communicator = communicator_of(static_cast<MPI_Comm>(handle));
    return {communicator.attributes(), communicator};
  }
  if (kind == Window::kind) {
    Window& window = window_of(static_cast<MPI_Win>(handle));
    return {window.attributes, window};
  }
  Datatype& type = datatype_of(static_cast<MPI_Datatype>(handle));
  return {type.attributes(), type};
}

/// If the program frees it early, it lives until the operation ends, and the copies with it.
class StagedRequest final : public WrappedRequest {
 public:
  StagedRequest(MPI_Request real, std::unique_ptr<StagedBuffers> buffers)
      : WrappedRequest(real), buffers_(std::move(buffers)) {}

 private:
  void before_start() override { buffers_->copy_in(); }
  void on_completion() const override { buffers_->copy_out(); }

  std::unique_ptr<StagedBuffers> buffers_;
};

}  // namespace

constinit Habits habits;

MPI_Op create_operation(UserOperation::Function function, MPI_Count largest_count,
                        bool commutative) {
  require_running();
  return give_handle(*make_object<UserOperation>(std::move(function), largest_count, commutative));
}

MPI_Errhandler create_error_handler(Object::Kind serves, ErrorHandler::Function function) {
  return give_handle(*make_object<ErrorHandler>(std::move(function), serves));
}

int create_keyval(Object::Kind serves, CopyAttribute copy, DeleteAttribute erase) {
  require_running();
  return add_keyval(serves, std::move(copy), std::move(erase));
}

void set_attribute(Object::Kind kind, void* handle, int key, const AttributeValue& value) {
  const auto [attributes, owner] = attributes_of(kind, handle);
  attributes.set(owner, key, value);
}

std::optional<AttributeValue> find_attribute(Object::Kind kind, void* handle, int key) {
  const auto [attributes, owner] = attributes_of(kind, handle);
  return attributes.find(owner, key);
}

MPI_Datatype type_in_section(const ArraySection& section, MPI_Count count, MPI_Datatype type,
                             const char* name) {
  require_running();
  return mpi::type_in_section(section, count, type, name);
}

MPI_Datatype type_spaced_as(const ArraySection& section, MPI_Datatype type) {
  require_running();
  return mpi::type_spaced_as(section, type);
}

MPI_Request with_staged_buffers(MPI_Request request, std::unique_ptr<StagedBuffers> buffers) {
  return (new StagedRequest(request, std::move(buffers)))->handle();
}

bool is_own_rank(MPI_Comm comm, int rank) noexcept try {
  require_running();
  return communicator_of(comm).rank() == rank;
} catch (const std::exception&) {
  return false;
}

BlockCounts blocks_among_all(MPI_Comm comm) noexcept try {
  require_running();
  const int peers = communicator_of(comm).peer_count();
  return {peers, peers};
} catch (const std::exception&) {
  return {};
}

BlockCounts blocks_among_neighbours(MPI_Comm comm) noexcept try {
  require_running();
  const Topology& topology = topology_of(communicator_of(comm));
  return {static_cast<int>(topology.destinations().size()),
          static_cast<int>(topology.sources().size())};
} catch (const std::exception&) {
  return {};
}

}  // namespace isomer::mpi::faces
