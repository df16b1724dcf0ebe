/* Functions of the program's, which must see its own handles and codes. */
#include "scenarios.h"

static MPI_Datatype combined_type;

static void add_ints(void* in, void* inout, int* count, MPI_Datatype* type) {
  EXPECT(*type == combined_type);
  for (int at = 0; at < *count; ++at) ((int*)inout)[at] += ((int*)in)[at];
}

static void operations(void) {
  MPI_Op op;
  MPI_Datatype types[2] = {MPI_INT};
  MPI_Type_dup(MPI_INT, &types[1]);
  MPI_Op_create(add_ints, 1, &op);
  for (int at = 0; at < 2; ++at) {
    int sum = rank;
    combined_type = types[at];
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, combined_type, op, MPI_COMM_WORLD);
    EXPECT(sum == 3);
  }
  MPI_Op_free(&op);
  EXPECT(op == MPI_OP_NULL);
  MPI_Type_free(&types[1]);
}

static MPI_Comm handled_comm;
static int handled_code;

static void note_error(MPI_Comm* comm, int* code, ...) {
  handled_comm = *comm;
  handled_code = *code;
}

static void error_handlers(void) {
  MPI_Errhandler handler;
  MPI_Comm_get_errhandler(MPI_COMM_SELF, &handler);
  EXPECT(handler == MPI_ERRORS_ARE_FATAL);
  MPI_Errhandler_create(note_error, &handler);
  MPI_Errhandler_set(MPI_COMM_SELF, handler);
  MPI_Errhandler_free(&handler);
  EXPECT(MPI_Bcast(&handled_code, 1, MPI_INT, 4, MPI_COMM_SELF) == MPI_ERR_ROOT);
  EXPECT(handled_comm == MPI_COMM_SELF && handled_code == MPI_ERR_ROOT);

  int added = 0, code = 0, found = 0, *last = NULL, length = 0;
  char text[MPI_MAX_ERROR_STRING];
  MPI_Add_error_class(&added);
  MPI_Add_error_code(added, &code);
  MPI_Add_error_string(code, "ours");
  MPI_Error_class(code, &found);
  MPI_Error_string(code, text, &length);
  EXPECT(added > MPI_ERR_LASTCODE && found == added && strcmp(text, "ours") == 0);
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_LASTUSEDCODE, (void*)&last, &found);
  EXPECT(found && *last >= added);
  MPI_Comm_call_errhandler(MPI_COMM_SELF, code);
  EXPECT(handled_code == code);

  MPI_Comm children;
  MPI_Comm_spawn("./no such program", MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_SELF, &children,
                 &code);
  EXPECT(handled_code == MPI_ERR_SPAWN && code == MPI_ERR_SPAWN);
}

static MPI_Comm deleted_from;

static int note_deletion(MPI_Comm comm, int key, void* value, void* state) {
  (void)key;
  EXPECT(value == &rank && state == &ranks);
  deleted_from = comm;
  return MPI_SUCCESS;
}

static int refuse_copy(MPI_Comm comm, int key, void* state, void* in, void* out, int* flag) {
  (void)key, (void)state, (void)in, (void)out;
  EXPECT(comm == MPI_COMM_SELF);
  *flag = 0;
  return MPI_ERR_QUOTA;
}

static void attributes(void) {
  int key = MPI_KEYVAL_INVALID, flag = 0, *value = NULL;
  MPI_Comm copy;
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_IO, (void*)&value, &flag);
  EXPECT(flag && *value == MPI_ANY_SOURCE);
  MPI_Attr_get(MPI_COMM_WORLD, MPI_HOST, (void*)&value, &flag);
  EXPECT(flag && *value == MPI_PROC_NULL);

  MPI_Comm_create_keyval(MPI_COMM_DUP_FN, note_deletion, &key, &ranks);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, &rank);
  MPI_Comm_dup(MPI_COMM_SELF, &copy);
  MPI_Comm_get_attr(copy, key, (void*)&value, &flag);
  EXPECT(flag && value == &rank);
  MPI_Comm freed = copy;
  MPI_Comm_free(&copy);
  EXPECT(deleted_from == freed);
  MPI_Comm_delete_attr(MPI_COMM_SELF, key);
  MPI_Comm_free_keyval(&key);
  EXPECT(key == MPI_KEYVAL_INVALID);

  MPI_Keyval_create(refuse_copy, MPI_NULL_DELETE_FN, &key, NULL);
  MPI_Attr_put(MPI_COMM_SELF, key, &rank);
  EXPECT(MPI_Comm_dup(MPI_COMM_SELF, &copy) == MPI_ERR_QUOTA);
  MPI_Attr_delete(MPI_COMM_SELF, key);
  MPI_Keyval_free(&key);
}

static int fill_status(void* state, MPI_Status* status) {
  (void)state;
  status->MPI_SOURCE = 2;
  status->MPI_TAG = MPI_ANY_TAG;
  MPI_Status_set_cancelled(status, 0);
  return MPI_Status_set_elements(status, MPI_INT, 5);
}

static int count_call(void* state) {
  ++*(int*)state;
  return MPI_SUCCESS;
}

static int count_cancel(void* state, int is_complete) {
  EXPECT(!is_complete);
  return count_call(state);
}

static void generalized_requests(void) {
  MPI_Request request;
  MPI_Status status;
  int calls = 0, count = 0;
  MPI_Grequest_start(fill_status, count_call, count_cancel, &calls, &request);
  MPI_Cancel(&request);
  MPI_Grequest_complete(request);
  MPI_Wait(&request, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  EXPECT(status.MPI_SOURCE == 2 && status.MPI_TAG == MPI_ANY_TAG && count == 5 && calls == 2);
}

static int negate(void* memory, MPI_Datatype type, int count, void* file, MPI_Offset first,
                  void* state) {
  EXPECT(type == MPI_INT && state == &ranks);
  for (int at = 0; at < count; ++at) ((int*)file)[at] = -((int*)memory)[first + at];
  return MPI_SUCCESS;
}

static int extent_of_int(MPI_Datatype type, MPI_Aint* extent, void* state) {
  EXPECT(type == MPI_INT && state == &ranks);
  *extent = sizeof(int);
  return MPI_SUCCESS;
}

static void representations(void) {
  MPI_File file;
  int value = 0;
  MPI_Register_datarep("negated", MPI_CONVERSION_FN_NULL, negate, extent_of_int, &ranks);
  MPI_File_open(MPI_COMM_WORLD, "negated",
                MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
  MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "negated", MPI_INFO_NULL);
  MPI_File_write_at(file, rank, &ranks, 1, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_read_at(file, rank, &value, 1, MPI_INT, MPI_STATUS_IGNORE);
  EXPECT(value == -ranks);
  MPI_File_close(&file);
}

void run_callback_scenarios(void) {
  operations();
  error_handlers();
  attributes();
  generalized_requests();
  representations();
}
