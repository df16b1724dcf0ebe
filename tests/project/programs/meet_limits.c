/* Goes up to one of the limits in docs/limits.md, and then past it, which ends the job.
 * With no argument it only uses both faces. */
#include <limits.h>
#include <mpi.h>
#include <shmem.h>
#include <stdio.h>
#include <string.h>

static void use_both_faces(void) {
  static int arrived;
  shmem_init();
  shmem_int_p(&arrived, 1, (shmem_my_pe() + 1) % shmem_n_pes());
  shmem_barrier_all();
  int total = 0;
  MPI_Allreduce(&arrived, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (total != shmem_n_pes()) MPI_Abort(MPI_COMM_WORLD, 3);
  shmem_finalize();
}

static void send_tagged(int tag) {
  int value = 0;
  MPI_Status status;
  MPI_Sendrecv_replace(&value, 1, MPI_INT, 0, tag, 0, MPI_ANY_TAG, MPI_COMM_SELF, &status);
  printf("%d\n", status.MPI_TAG);
}

/* Structs that hold several of the last level cannot be flattened. */
static MPI_Datatype nested_type(int depth) {
  MPI_Datatype type = MPI_CHAR;
  for (int level = 0; level < depth; ++level) {
    const int lengths[] = {1, 1};
    const MPI_Aint places[] = {2, 0};
    MPI_Datatype parts[] = {type, MPI_CHAR};
    MPI_Type_create_struct(2, lengths, places, parts, &type);
    if (level != 0) MPI_Type_free(&parts[0]);
  }
  return type;
}

static void use_nested_type(int depth) {
  static char from[8192];
  static char to[8192];
  MPI_Datatype type = nested_type(depth);
  MPI_Type_commit(&type);
  MPI_Status status;
  MPI_Sendrecv(from, depth, MPI_CHAR, 0, 0, to, 1, type, 0, 0, MPI_COMM_SELF, &status);
  int elements = 0;
  MPI_Get_elements(&status, type, &elements);
  MPI_Aint position = 0;
  MPI_Pack_external("external32", from, 1, type, to, sizeof to, &position);
  MPI_Type_free(&type);
  printf("%d\n", elements);
}

static void make_windows(void) {
  for (int count = 1; count <= 100000; ++count) {
    MPI_Win window = MPI_WIN_NULL;
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_SELF, &window);
    if (count > 32750) printf("%d\n", count);
  }
}

static void make_communicators(void) {
  int count = 0;
  for (MPI_Comm comm = MPI_COMM_NULL; count < 70000; ++count) MPI_Comm_dup(MPI_COMM_SELF, &comm);
  printf("%d\n", count);
}

static void name_a_group(size_t length) {
  char tag[MPI_MAX_STRINGTAG_LEN + 2] = "";
  memset(tag, 'x', length);
  MPI_Group group = MPI_GROUP_NULL;
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_group(MPI_COMM_SELF, &group);
  MPI_Comm_create_from_group(group, tag, MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  printf("%zu\n", length);
}

int main(int argc, char** argv) {
  const char* const limit = argc > 1 ? argv[1] : "";
  MPI_Init(&argc, &argv);
  if (strcmp(limit, "tags") == 0) {
    send_tagged(INT_MAX);
    send_tagged(INT_MIN);
  } else if (strcmp(limit, "nesting") == 0) {
    use_nested_type(2048);
    use_nested_type(2049);
  } else if (strcmp(limit, "string tags") == 0) {
    name_a_group(MPI_MAX_STRINGTAG_LEN);
    name_a_group(MPI_MAX_STRINGTAG_LEN + 1);
  } else if (strcmp(limit, "windows") == 0) {
    make_windows();
  } else if (strcmp(limit, "communicators") == 0) {
    make_communicators();
  } else {
    use_both_faces();
  }
  return MPI_Finalize();
}
