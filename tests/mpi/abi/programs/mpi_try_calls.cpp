// Makes each call named on standard input, in a process of its own, before MPI_Init and with zeros
// for arguments. None may crash.
#include <dlfcn.h>
#include <mpi.h>
#include <sys/wait.h>
#include <unistd.h>

#include <iostream>
#include <string>

namespace {

void try_call(const std::string& name, void* address) {
  using Call = int(long, long, long, long, long, long, long, long, long, long, long, long, long);
  const auto call = [&] {
    return reinterpret_cast<Call*>(address)(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
  };
  const int code = call();
  if (!name.starts_with("MPI_T_") || name == "MPI_T_init_thread") return;
  // The tool interface looks at its arguments only once it is initialized.
  int provided = 0;
  MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
  if (code != MPI_T_ERR_NOT_INITIALIZED || call() == MPI_T_ERR_NOT_INITIALIZED) {
    std::cout << name << " does not heed MPI_T_init_thread" << '\n' << std::flush;
  }
}

}  // namespace

int main() {
  int started = 0;
  MPI_Initialized(&started);  // so that the linker keeps the library
  for (std::string name; std::cin >> name;) {
    void* const address = dlsym(RTLD_DEFAULT, name.c_str());
    if (address == nullptr || dlsym(RTLD_DEFAULT, ('P' + name).c_str()) != address) {
      std::cout << name << " or its PMPI_ twin is missing" << '\n' << std::flush;
    } else if (const pid_t child = fork(); child == 0) {
      try_call(name, address);
      _exit(0);
    } else if (int status = 0; waitpid(child, &status, 0) != child || WIFSIGNALED(status)) {
      std::cout << name << " crashed" << '\n' << std::flush;
    }
  }
}
