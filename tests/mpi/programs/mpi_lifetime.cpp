// Starts, uses and ends MPI in the way that its first argument names.
#include <mpi.h>
#include <shmem.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

bool profiled = false;
void* last_hoarded = nullptr;

int world_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

void print_phase() {
  int initialized = -1;
  int finalized = -1;
  MPI_Initialized(&initialized);
  MPI_Finalized(&finalized);
  std::printf("%d%d ", initialized, finalized);
}

void thread_level(int level) {
  int provided = -1;
  int queried = -1;
  print_phase();
  MPI_Init_thread(nullptr, nullptr, level, &provided);
  MPI_Query_thread(&queried);
  print_phase();
  MPI_Finalize();
  print_phase();
  std::printf("%d %d\n", provided, queried);
}

/// Makes a call with no heap left, first under MPI_ERRORS_RETURN and then under the default.
void exhaust_memory() {
  std::printf("returned ");
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  const rlimit tiny{1, 1};
  setrlimit(RLIMIT_DATA, &tiny);
  std::size_t hoarded = 0;  // bounded, in case the system ignores the limit
  for (std::size_t size = 1024; size != 0; size -= 8) {
    while (hoarded < 100'000'000 && (last_hoarded = std::malloc(size)) != nullptr) hoarded += size;
  }
  MPI_Info info = MPI_INFO_NULL;
  std::printf("%d\n", MPI_Info_create(&info));
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL);
  MPI_Info_create(&info);
}

/// Each face works while the other starts and after it has ended.
void both_faces(bool mpi_starts_first, bool mpi_ends_first) {
  static int symmetric = 0;
  if (!mpi_starts_first) shmem_init();
  MPI_Init(nullptr, nullptr);
  MPI_Barrier(MPI_COMM_WORLD);
  if (mpi_starts_first) shmem_init();
  const int rank = world_rank();
  shmem_int_atomic_add(&symmetric, 1 + rank + 10 * shmem_my_pe(), 0);
  shmem_barrier_all();
  int sum = symmetric;
  if (mpi_ends_first) {
    MPI_Finalize();
    sum = shmem_int_g(&symmetric, 0);
    shmem_finalize();
  } else {
    shmem_finalize();
    MPI_Bcast(&sum, 1, MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Finalize();
  }
  std::printf("%d\n", sum);
}

/// Rank 1 acts, while the others wait for it.
void act(std::string_view scenario, int number) {
  if (scenario == "bad_root") MPI_Bcast(&number, 1, MPI_INT, number, MPI_COMM_WORLD);
  if (scenario == "abort") MPI_Abort(MPI_COMM_WORLD, number);
  if (scenario == "window_error") {
    MPI_Win window = MPI_WIN_NULL;
    MPI_Win_create(&number, sizeof number, 1, MPI_INFO_NULL, MPI_COMM_SELF, &window);
    MPI_Win_set_name(window, "halo");
    MPI_Win_lock(MPI_LOCK_SHARED, 5, 0, window);
  }
  if (scenario == "file_error") {
    MPI_File file = MPI_FILE_NULL;
    MPI_File_open(MPI_COMM_SELF, "/dev/null", MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
    MPI_File_set_errhandler(file, MPI_ERRORS_ARE_FATAL);
    MPI_File_get_amode(file, nullptr);
  }
  if (scenario == "raise") {
    int code = 0;
    MPI_Add_error_class(&code);
    MPI_Add_error_string(code, "the mesh is tangled");
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ABORT);
    MPI_Comm_call_errhandler(MPI_COMM_WORLD, code);
  }
  if (scenario == "stray_error") {
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    if (number == 1) MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL);
    MPI_Datatype predefined = MPI_DOUBLE;
    std::printf("returned %d\n", MPI_Type_free(&predefined));
  }
  if (scenario == "profile") {
    MPI_Pcontrol(1);
    std::printf("profiled: %d\n", static_cast<int>(profiled));
  }
  if (scenario == "fork") {
    if (fork() == 0) _exit(MPI_Finalize());
    int status = -1;
    wait(&status);
    std::printf("child: %d\n", status);
  }
}

}  // namespace

int MPI_Pcontrol(int level, ...) {
  profiled = true;
  return PMPI_Pcontrol(level);
}

int main(int argc, char** argv) {
  const std::string_view scenario = argv[1];
  const int number = argc > 2 ? std::atoi(argv[2]) : 0;
  if (scenario == "level") {
    thread_level(number);
    return 0;
  }
  if (scenario == "both_faces") {
    both_faces((number & 1) != 0, (number & 2) != 0);
    return 0;
  }
  if (scenario == "before_init") world_rank();
  MPI_Init(&argc, &argv);
  if (scenario == "no_heap") exhaust_memory();
  if (world_rank() == 1) act(scenario, number);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  if (scenario == "after_finalize") world_rank();
  if (scenario == "init_again") MPI_Init(&argc, &argv);
}
