// A host that knows nothing of the library loads a plugin that uses it.
#include "process/jobs.hpp"
#include "support/installed.hpp"
#include "support/sanitizers.hpp"

namespace testing_support {
namespace {

class Plugin : public testing::Test {
 protected:
  void SetUp() override { SKIP_IF_SANITIZED("the host would need the sanitizer's runtime"); }

  /// `main_body` may call `load()`, `call(name)`, and use `plugin`.
  static Words host_with(const std::string& main_body) {
    static const std::string plugin = compiled("mpicc", "plugin.so", R"(
        #include <mpi.h>
        #include <shmem.h>
        #include <stdio.h>
        static void* memory;
        static int code;
        void begin(void) {
          MPI_Init(0, 0), shmem_init();
          MPI_Alloc_mem(64, MPI_INFO_NULL, &memory), MPI_Add_error_class(&code);
        }
        void end(void) {
          MPI_Request request;
          MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
          MPI_Ibarrier(MPI_COMM_WORLD, &request), MPI_Wait(&request, MPI_STATUS_IGNORE);
          MPI_Isend(0, 0, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &request);
          MPI_Request_free(&request);
          MPI_Free_mem(memory), MPI_Remove_error_class(code);
          shmem_free(shmem_malloc(8));
          if (shmem_my_pe() == 0) puts("ended");
          shmem_finalize(), MPI_Finalize();
        })",
                                               {"-shared", "-fPIC"});
    return {compiled("cc", "host",
                     R"(
        #include <dlfcn.h>
        #include <stdlib.h>
        #include <unistd.h>
        static void* plugin;
        static void load(void) { if (!(plugin = dlopen(getenv("PLUGIN"), RTLD_NOW))) abort(); }
        static void call(const char* name) { ((void (*)(void))dlsym(plugin, name))(); }
        static void end(void) { call("end"); }
        int main(int argc, char** argv) { setenv("PLUGIN", argv[1], 1); )" +
                         main_body + "}"),
            plugin};
  }
};

TEST_F(Plugin, MayBeEndedByAnExitHandlerFromBeforeItWasLoaded) {
  expect_success_on_one_node_and_two(
      Words{"-x", "MALLOC_PERTURB_=165"} + host_with(R"(atexit(end), load(), call("begin");)"),
      "ended\n");
}

TEST_F(Plugin, MayBeClosedAfterFinalize) {
  expect_success_on_one_node_and_two(
      host_with(R"(load(), call("begin"), end(), dlclose(plugin); if (fork() == 0) _exit(0);)"),
      "ended\n");
}

TEST_F(Plugin, MayInitializeInItsConstructorAndLeaveTheEndToExit) {
  const std::string library = compiled("oshcc", "early.so", R"(
      #include <shmem.h>
      __attribute__((constructor)) static void begin(void) { shmem_init(); }
      int pe(void) { return shmem_my_pe(); })",
                                       {"-shared", "-fPIC"});
  expect_success_on_one_node_and_two({compiled("cc", "late", R"(
      #include <stdio.h>
      #include <unistd.h>
      int pe(void);
      int main(void) { if (pe() == 1) usleep(400000), puts("late"); })",
                                               {"-Wl,--no-as-needed," + library})},
                                     "late\n");
}

std::string output_of_tool(const Words& tool, const std::string& library) {
  const JobResult result = run_command(tool + Words{installed_prefix() / "lib" / library});
  EXPECT_EQ(result.status, 0) << result.err;
  return result.out;
}

const Words every_library{"libisomer_core.so", "libisomer_network.so", "libisomer.so",
                          "libmpi_abi.so"};

TEST_F(Plugin, NeedsNoStaticTls) {
  for (const std::string& library : every_library) {
    EXPECT_THAT(output_of_tool({"readelf", "--dynamic"}, library),
                testing::AllOf(testing::HasSubstr("NEEDED"),
                               testing::Not(testing::HasSubstr("STATIC_TLS"))))
        << library;
  }
}

/// The compiler calls these for each global, static or thread-local object that has a destructor.
TEST_F(Plugin, HasNothingThatExitDestroys) {
  const Words count{"sh", "-c",
                    R"(objdump -d "$0" | grep -E '(call|jmp).*<__cxa_(thread_)?atexit' | wc -l)"};
  for (const std::string& library : every_library) {
    const int by_iostream = library == "libisomer_core.so" ? 1 : 0;  // which only flushes
    EXPECT_LE(std::stoi(output_of_tool(count, library)), by_iostream) << library;
  }
}

}  // namespace
}  // namespace testing_support
