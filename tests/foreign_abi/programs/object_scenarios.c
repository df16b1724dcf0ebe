/* Datatypes, groups, topologies, windows, files, strings and the tool interface. */
#include "scenarios.h"

#define NAMED(handle) \
  { handle, #handle }

static void predefined_datatypes(void) {
  const struct {
    MPI_Datatype type;
    const char* name;
  } all[] = {NAMED(MPI_CHAR),      NAMED(MPI_INT),        NAMED(MPI_LONG_DOUBLE), NAMED(MPI_BYTE),
             NAMED(MPI_FLOAT_INT), NAMED(MPI_DOUBLE_INT), NAMED(MPI_2INT),        NAMED(MPI_REAL8),
             NAMED(MPI_UINT64_T),  NAMED(MPI_C_BOOL),     NAMED(MPI_AINT),        NAMED(MPI_COUNT),
             NAMED(MPI_CXX_BOOL),  NAMED(MPI_COMPLEX16)};
  for (size_t at = 0; at < sizeof all / sizeof *all; ++at) {
    char name[MPI_MAX_OBJECT_NAME];
    int length = 0;
    MPI_Type_get_name(all[at].type, name, &length);
    EXPECT(strcmp(name, all[at].name) == 0);
    EXPECT(MPI_Type_f2c(MPI_Type_c2f(all[at].type)) == all[at].type);
  }
  MPI_Datatype found;
  MPI_Type_match_size(MPI_TYPECLASS_REAL, 8, &found);
  EXPECT(found == MPI_REAL8);
}

/* 19 is the standard ABI's MPI_DISTRIBUTE_DFLT_DARG. */
static void distributed_arrays(void) {
  const int sizes[2] = {38, 4}, grid[2] = {2, 1};
  const int distributions[2] = {MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_BLOCK};
  const int arguments[2] = {19, MPI_DISTRIBUTE_DFLT_DARG};
  MPI_Datatype type, element;
  MPI_Aint start = 0, extent = 0;
  MPI_Type_create_darray(2, 1, 2, sizes, distributions, arguments, grid, MPI_ORDER_C, MPI_CHAR,
                         &type);
  MPI_Type_get_true_extent(type, &start, &extent);
  EXPECT(start == 19 * 4 && extent == 19 * 4);

  int count = 0, other = 0, combiner = -1, integers[12];
  MPI_Type_get_envelope(type, &count, &other, &other, &combiner);
  EXPECT(combiner == MPI_COMBINER_DARRAY && count == 12);
  MPI_Type_get_contents(type, 12, 0, 1, integers, NULL, &element);
  EXPECT(memcmp(&integers[5], distributions, sizeof distributions) == 0);
  EXPECT(memcmp(&integers[7], arguments, sizeof arguments) == 0);
  EXPECT(integers[11] == MPI_ORDER_C && element == MPI_CHAR);
  MPI_Type_free(&type);
  EXPECT(type == MPI_DATATYPE_NULL);
}

static void removed_calls(void) {
  int lengths[3] = {1, 1, 1}, size = 0;
  MPI_Aint places[3] = {-3, 0, 6}, lower = 0, upper = 0, extent = 0;
  MPI_Datatype marked, pair;
#ifdef MPI_LB
  MPI_Datatype types[3] = {MPI_LB, MPI_INT, MPI_UB};
  char name[MPI_MAX_OBJECT_NAME];
  MPI_Type_struct(3, lengths, places, types, &marked);
  MPI_Type_get_name(MPI_UB, name, &size);
  EXPECT(strcmp(name, "MPI_UB") == 0);
#else
  MPI_Type_hindexed(1, lengths, &places[1], MPI_INT, &pair);
  MPI_Type_create_resized(pair, -3, 9, &marked);
  MPI_Type_free(&pair);
#endif
  MPI_Type_hvector(2, 1, 9, marked, &pair);
  MPI_Type_lb(pair, &lower);
  MPI_Type_ub(pair, &upper);
  MPI_Type_extent(pair, &extent);
  MPI_Type_size(pair, &size);
  EXPECT(lower == -3 && upper == 15 && extent == 18 && size == 8);
  MPI_Address(&size, &lower);
  EXPECT(lower == (MPI_Aint)&size);
  MPI_Type_free(&pair);
  MPI_Type_free(&marked);
}

static void groups_and_topologies(void) {
  MPI_Group world, none;
  int result = -1, translated[2] = {0};
  const int given[2] = {MPI_PROC_NULL, 2};
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_translate_ranks(world, 2, given, world, translated);
  EXPECT(translated[0] == MPI_PROC_NULL && translated[1] == 2);
  MPI_Group_difference(world, world, &none);
  EXPECT(none == MPI_GROUP_EMPTY);
  MPI_Group_free(&world);

  MPI_Comm row, graph, node;
  const int is_ring = 0;
  int below = 0, above = 0, is_weighted = 1;
  MPI_Cart_create(MPI_COMM_WORLD, 1, &ranks, &is_ring, 0, &row);
  MPI_Cart_shift(row, 0, 1, &below, &above);
  EXPECT(below == (rank == 0 ? MPI_PROC_NULL : rank - 1));
  MPI_Topo_test(row, &result);
  EXPECT(result == MPI_CART);
  MPI_Comm_compare(row, MPI_COMM_WORLD, &result);
  EXPECT(result == MPI_CONGRUENT && MPI_Comm_f2c(MPI_Comm_c2f(row)) == row);
  MPI_Dist_graph_create_adjacent(row, 1, &left, MPI_UNWEIGHTED, 1, &right, MPI_UNWEIGHTED,
                                 MPI_INFO_NULL, 0, &graph);
  MPI_Dist_graph_neighbors_count(graph, &below, &above, &is_weighted);
  EXPECT(!is_weighted);
  MPI_Comm_split_type(row, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
#ifdef OPEN_MPI
  MPI_Comm host, thread;
  MPI_Comm_split_type(row, OMPI_COMM_TYPE_HOST, 0, MPI_INFO_NULL, &host);
  MPI_Comm_compare(host, node, &result);
  EXPECT(result == MPI_CONGRUENT);
  MPI_Comm_split_type(row, OMPI_COMM_TYPE_HWTHREAD, 0, MPI_INFO_NULL, &thread);
  EXPECT(thread != MPI_COMM_NULL);
  MPI_Comm_free(&thread);
  MPI_Comm_free(&host);
#endif
  MPI_Comm_free(&node);
  MPI_Comm_free(&graph);
  MPI_Comm_free(&row);
}

static void windows(void) {
  MPI_Win win;
  int *own = NULL, *value = NULL, flag = 0, seen = -1;
  MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, (void*)&own, &win);
  MPI_Win_get_attr(win, MPI_WIN_CREATE_FLAVOR, (void*)&value, &flag);
  EXPECT(flag && *value == MPI_WIN_FLAVOR_ALLOCATE);
  MPI_Win_get_attr(win, MPI_WIN_MODEL, (void*)&value, &flag);
  EXPECT(flag && *value == MPI_WIN_UNIFIED);
  MPI_Win_fence(MPI_MODE_NOPRECEDE | MPI_MODE_NOSTORE, win);
  MPI_Accumulate(&rank, 1, MPI_INT, right, 0, 1, MPI_INT, MPI_REPLACE, win);
  MPI_Put(&rank, 1, MPI_INT, MPI_PROC_NULL, 0, 1, MPI_INT, win);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
  MPI_Win_lock(MPI_LOCK_SHARED, right, MPI_MODE_NOCHECK, win);
  MPI_Fetch_and_op(NULL, &seen, MPI_INT, right, 0, MPI_NO_OP, win);
  MPI_Win_unlock(right, win);
  EXPECT(*own == left && seen == rank);
  MPI_Win_free(&win);
  EXPECT(win == MPI_WIN_NULL);
}

static void files(void) {
  const int mode = MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE;
  MPI_File file;
  MPI_Status status;
  int value = 0;
  MPI_Error_class(MPI_File_open(MPI_COMM_WORLD, "absent", MPI_MODE_RDONLY, MPI_INFO_NULL, &file),
                  &value);
  EXPECT(value == MPI_ERR_NO_SUCH_FILE);
  MPI_File_open(MPI_COMM_WORLD, "data", mode, MPI_INFO_NULL, &file);
  MPI_File_get_amode(file, &value);
  EXPECT(value == mode && MPI_File_f2c(MPI_File_c2f(file)) == file);
  MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
  MPI_File_write_ordered(file, &rank, 1, MPI_INT, &status);
  MPI_Get_count(&status, MPI_INT, &value);
  EXPECT(value == 1);
  MPI_File_sync(file);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_File_sync(file);
  MPI_File_seek(file, -1, MPI_SEEK_END);
  MPI_File_read(file, &value, 1, MPI_INT, MPI_STATUS_IGNORE);
  EXPECT(value == 2);
  MPI_File_close(&file);
  EXPECT(file == MPI_FILE_NULL);

  MPI_File_open(MPI_COMM_WORLD, "stream",
                MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_SEQUENTIAL | MPI_MODE_DELETE_ON_CLOSE,
                MPI_INFO_NULL, &file);
  EXPECT(MPI_File_set_view(file, MPI_DISPLACEMENT_CURRENT, MPI_INT, MPI_INT, "native",
                           MPI_INFO_NULL) == MPI_SUCCESS);
  MPI_File_close(&file);
}

static void strings(void) {
  char text[1024];
  int length = 0, keys = 0, flag = 0;
  memset(text, 'x', 200);
  text[200] = '\0';
  MPI_Comm_set_name(MPI_COMM_SELF, text);
  memset(text, '?', sizeof text);
  MPI_Comm_get_name(MPI_COMM_SELF, text, &length);
  EXPECT(length == MPI_MAX_OBJECT_NAME - 1 && text[length] == '\0' && text[length + 1] == '?');

  MPI_Info hints;
  MPI_Comm_get_info(MPI_COMM_WORLD, &hints);
  MPI_Info_get_nkeys(hints, &keys);
  EXPECT(keys > 0);
  while (keys-- > 0) {
    MPI_Info_get_nthkey(hints, keys, text);
    MPI_Info_get_valuelen(hints, text, &length, &flag);
    EXPECT(flag);
  }
  MPI_Info_free(&hints);
}

#if MPI_VERSION >= 4
static int events_seen, events_ended;

static void on_event(MPI_T_event_instance event, MPI_T_event_registration registration,
                     MPI_T_cb_safety safety, void* data) {
  (void)event, (void)registration;
  EXPECT(data == &events_seen && safety <= MPI_T_CB_REQUIRE_ASYNC_SIGNAL_SAFE);
  ++events_seen;
}

static void on_end(MPI_T_event_registration registration, MPI_T_cb_safety safety, void* data) {
  (void)registration;
  EXPECT(data == &events_ended && safety <= MPI_T_CB_REQUIRE_ASYNC_SIGNAL_SAFE);
  ++events_ended;
}

static void events(void) {
  MPI_T_event_registration registration;
  int index = -1, value = 0;
  MPI_T_event_get_index("message_sent", &index);
  MPI_T_event_handle_alloc(index, NULL, MPI_INFO_NULL, &registration);
  MPI_T_event_register_callback(registration, MPI_T_CB_REQUIRE_THREAD_SAFE, MPI_INFO_NULL,
                                &events_seen, on_event);
  MPI_Request request;
  MPI_Isend(&rank, 1, MPI_INT, right, 5, MPI_COMM_WORLD, &request);
  MPI_Probe(left, 5, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Recv(&value, 1, MPI_INT, left, 5, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_T_event_handle_free(registration, &events_ended, on_end);
  MPI_Barrier(MPI_COMM_WORLD);
  EXPECT(events_seen > 0 && events_ended == 1);
}
#endif

static void tool_interface(void) {
  int index = -1, verbosity = -1, class = -1, bind = -1, count = 0;
  MPI_Datatype type;
  EXPECT(MPI_T_pvar_get_index("no such", MPI_T_PVAR_CLASS_LEVEL, &index) == MPI_T_ERR_INVALID_NAME);
  MPI_T_pvar_get_index("comm_posted_receives", MPI_T_PVAR_CLASS_LEVEL, &index);
  MPI_T_pvar_get_info(index, NULL, NULL, &verbosity, &class, &type, NULL, NULL, NULL, &bind, NULL,
                      NULL, NULL);
  EXPECT(class == MPI_T_PVAR_CLASS_LEVEL && bind == MPI_T_BIND_MPI_COMM);
  EXPECT(verbosity >= MPI_T_VERBOSITY_USER_BASIC && verbosity <= MPI_T_VERBOSITY_MPIDEV_ALL);

  MPI_T_pvar_session session;
  MPI_T_pvar_handle handle;
  MPI_Comm comm = MPI_COMM_WORLD;
  MPI_T_pvar_session_create(&session);
  EXPECT(MPI_T_pvar_handle_alloc(session, index, &comm, &handle, &count) == MPI_SUCCESS);
  EXPECT(MPI_T_pvar_start(session, MPI_T_PVAR_ALL_HANDLES) == MPI_SUCCESS);
  MPI_T_pvar_session_free(&session);
#if MPI_VERSION >= 4
  events();
#endif
}

void run_object_scenarios(void) {
  predefined_datatypes();
  distributed_arrays();
  removed_calls();
  groups_and_topologies();
  windows();
  files();
  strings();
  tool_interface();
}
