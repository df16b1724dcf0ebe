// Names for ports, which the launcher keeps.
#include <map>
#include <mutex>

#include "job/services.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/info/info.hpp"
#include "mpi/processes/ports.hpp"
#include "util/immortal.hpp"

namespace isomer::mpi {
namespace {

std::mutex names_mutex;
Immortal<std::map<std::string, std::string>> own_names;

void publish_port(const std::string& service, const std::string& port) {
  if (port.size() >= MPI_MAX_PORT_NAME)
    fail(MPI_ERR_PORT, "a name of {} characters is no port's", port.size());
  const std::lock_guard lock(names_mutex);
  job::ensure_launcher();
  if (job::look_up_name(service))
    fail(MPI_ERR_SERVICE, "the name '{}' is published already", service);
  job::publish_name(service, port);
  (*own_names)[service] = port;
}

void withdraw_port(const std::string& service, const std::string& port) {
  const std::lock_guard lock(names_mutex);
  const auto entry = own_names->find(service);
  if (entry == own_names->end() || entry->second != port) {
    fail(MPI_ERR_SERVICE, "this process has not published that port under the name '{}'", service);
  }
  job::unpublish_name(service);
  own_names->erase(entry);
}

}  // namespace

ISOMER_MPI_CALL(Publish_name, (const char* service, MPI_Info info, const char* port), no_handle, {
  check_hints(info);
  failing_as(MPI_ERR_SERVICE, [&] {
    publish_port(&required(service, "service_name"), &required(port, "port_name"));
  });
})

ISOMER_MPI_CALL(Unpublish_name, (const char* service, MPI_Info info, const char* port), no_handle, {
  check_hints(info);
  failing_as(MPI_ERR_SERVICE, [&] {
    withdraw_port(&required(service, "service_name"), &required(port, "port_name"));
  });
})

ISOMER_MPI_CALL(Lookup_name, (const char* service, MPI_Info info, char* port), no_handle, {
  check_hints(info);
  const auto found = failing_as(
      MPI_ERR_NAME, [&] { return job::look_up_name(&required(service, "service_name")); });
  if (!found)
    fail(MPI_ERR_NAME, "no process of this launcher has published the name '{}'", service);
  write_string(*found, required(port, "port_name"), MPI_MAX_PORT_NAME);
})

}  // namespace isomer::mpi
