#include "mpi/processes/ports.hpp"

#include <sys/socket.h>

#include <map>
#include <memory>
#include <mutex>

#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/communicators/creation.hpp"
#include "mpi/info/hints.hpp"
#include "mpi/info/info.hpp"
#include "util/immortal.hpp"

namespace isomer::mpi {
namespace {

std::mutex ports_mutex;
Immortal<std::map<std::string, std::shared_ptr<job::Port>>> open_ports;

std::string open_port() {
  const auto port = failing_as(
      MPI_ERR_PORT, [] { return std::make_shared<job::Port>(job::Port::Reach::any_host); });
  const std::lock_guard lock(ports_mutex);
  open_ports->emplace(port->name(), port);
  return port->name();
}

std::shared_ptr<job::Port> own_port(const char* name) {
  const std::lock_guard lock(ports_mutex);
  const auto entry = open_ports->find(&required(name, "port_name"));
  if (entry == open_ports->end())
    fail(MPI_ERR_PORT, "this process has no open port named '{}'", name);
  return entry->second;
}

void close_port(const char* name) {
  own_port(name)->close();
  const std::lock_guard lock(ports_mutex);
  open_ports->erase(name);
}

/// Only the root calls `find_socket`.
void connect_groups(MPI_Comm comm, int root, MPI_Comm* made,
                    const std::function<Descriptor()>& find_socket) {
  MPI_Comm& given = required(made, "newcomm");
  given = MPI_COMM_NULL;
  const auto find_bridge = [&] {
    return bridge_over_socket(failing_as(MPI_ERR_PORT, find_socket), MPI_ERR_PORT);
  };
  Communicator& local = intracommunicator_of(comm);
  given = give_communicator(join_groups(local, local.checked_root(root), find_bridge));
}

Ref<Communicator> join_over_socket(int socket) {
  int type = 0;
  socklen_t length = sizeof type;
  if (getsockopt(socket, SOL_SOCKET, SO_TYPE, &type, &length) != 0 || type != SOCK_STREAM) {
    fail(MPI_ERR_ARG, "fd {} is not a stream socket", socket);
  }
  const Ref<Communicator> alone =
      make_object<Communicator>(Communicator::Members{RankList::range(processes::self(), 1)});
  if (self_communicator != nullptr) alone->set_error_handler(*self_communicator->error_handler());
  alone->identify(new_context());
  return join_groups(*alone, 0, [socket]() -> Bridge {
    return [socket](ConstBytes own) { return job::swap_over(socket, own); };
  });
}

}  // namespace

Bridge bridge_over_socket(Descriptor socket, int error_class) {
  return [shared = std::make_shared<Descriptor>(std::move(socket)), error_class](ConstBytes own) {
    return failing_as(error_class, [&] { return job::swap_over(shared->get(), own); });
  };
}

void close_all_ports() noexcept {
  const std::lock_guard lock(ports_mutex);
  open_ports->clear();
}

ISOMER_MPI_CALL(Open_port, (MPI_Info info, char* name), no_handle, {
  check_hints(info);
  char& first = required(name, "port_name");
  write_string(open_port(), first, MPI_MAX_PORT_NAME);
})

ISOMER_MPI_CALL(Close_port, (const char* name), no_handle, { close_port(name); })

ISOMER_MPI_CALL(Comm_accept,
                (const char* name, MPI_Info info, int root, MPI_Comm comm, MPI_Comm* made), comm, {
                  connect_groups(comm, root, made, [&] {
                    check_hints(info);
                    return own_port(name)->accept();
                  });
                })

ISOMER_MPI_CALL(Comm_connect,
                (const char* name, MPI_Info info, int root, MPI_Comm comm, MPI_Comm* made), comm, {
                  connect_groups(comm, root, made, [&] {
                    return job::connect_to_port(
                        &required(name, "port_name"),
                        std::chrono::duration<double>(read_hints(info).timeout));
                  });
                })

ISOMER_MPI_CALL(Comm_join, (int socket, MPI_Comm* made), no_handle, {
  MPI_Comm& given = required(made, "intercomm");
  given = MPI_COMM_NULL;
  given = give_communicator(join_over_socket(socket));
})

}  // namespace isomer::mpi
