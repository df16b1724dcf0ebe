// MPI-IO on a new file in the current folder. In a read or a write each rank moves 1 MiB, in blocks
// of the pattern's size that take turns with the other ranks' blocks.
#define _POSIX_C_SOURCE 200809L
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "pattern.h"

enum { share = (1 << 20) / sizeof(double) };

static char path[32];
static MPI_File file;
static double* data;

/// Each word of the file holds its own position.
static void make_file(void) {
  if (bench_rank == 0) {
    snprintf(path, sizeof path, "patterns-XXXXXX");
    FILE* const stream = fdopen(mkstemp(path), "w");
    bench_require(stream != NULL, "a new file in the current folder");
    for (long word = 0; word < (long)share * bench_ranks; ++word) {
      fwrite(&(double){(double)word}, sizeof(double), 1, stream);
    }
    bench_require(fclose(stream) == 0, "room for the file");
  }
  MPI_Bcast(path, sizeof path, MPI_CHAR, 0, MPI_COMM_WORLD);
  MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
}

static void remove_file(void) {
  MPI_Barrier(MPI_COMM_WORLD);
  if (bench_rank == 0) unlink(path);
}

static void open_file(void) {
  MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_RDWR, MPI_INFO_NULL, &file);
}

static void open_close(long step) {
  (void)step;
  open_file();
  MPI_File_close(&file);
}

static void make_and_open(void) {
  make_file();
  open_file();
}

static void close_and_remove(void) {
  MPI_File_close(&file);
  remove_file();
}

/// After `share` words the ranks rewind the shared pointer, so that the file does not grow.
static void append(long step) {
  if (step % (share / words + 1) == 0) MPI_File_seek_shared(file, 0, MPI_SEEK_SET);
  MPI_File_write_shared(file, outgoing, words, MPI_DOUBLE, MPI_STATUS_IGNORE);
}

static void check_pointer(long last_step) {
  const long period = share / words + 1;
  const long appends = last_step % period + (last_step >= period);
  MPI_Offset position = 0;
  MPI_File_get_position_shared(file, &position);
  bench_require(position == (MPI_Offset)(appends * bench_ranks * words * sizeof(double)),
                "the shared pointer after every rank's records");
}

static double position_of(int word) {
  const long block = word / words;
  return (double)((block * bench_ranks + bench_rank) * words + word % words);
}

static void open_view(void) {
  bench_require(share % words == 0, "a size that divides 1 MiB");
  make_and_open();
  MPI_Datatype blocks;
  MPI_Type_vector(share / words, words, words * bench_ranks, MPI_DOUBLE, &blocks);
  MPI_Type_commit(&blocks);
  const MPI_Offset start = (MPI_Offset)sizeof(double) * words * bench_rank;
  MPI_File_set_view(file, start, MPI_DOUBLE, blocks, "native", MPI_INFO_NULL);
  MPI_Type_free(&blocks);
  data = malloc(share * sizeof *data);
  bench_require(data != NULL, "memory for the data");
  for (int word = 0; word < share; ++word) data[word] = position_of(word);
}

static void close_view(void) {
  free(data);
  close_and_remove();
}

static void write_all(long step) {
  data[share - 1] = (double)step;
  MPI_File_write_at_all(file, 0, data, share, MPI_DOUBLE, MPI_STATUS_IGNORE);
}

static void write_alone(long step) {
  data[share - 1] = (double)step;
  MPI_File_write_at(file, 0, data, share, MPI_DOUBLE, MPI_STATUS_IGNORE);
}

static void read_all(long step) {
  (void)step;
  MPI_File_read_at_all(file, 0, data, share, MPI_DOUBLE, MPI_STATUS_IGNORE);
}

static void read_alone(long step) {
  (void)step;
  MPI_File_read_at(file, 0, data, share, MPI_DOUBLE, MPI_STATUS_IGNORE);
}

static void check_data(double last_word) {
  int differs = data[share - 1] != last_word;
  for (int word = 0; word < share - 1; ++word) differs |= data[word] != position_of(word);
  bench_require(!differs, "the file's data");
}

static void erase_data(void) {
  for (int word = 0; word < share; ++word) data[word] = -1;
}

static void open_view_to_read(void) {
  open_view();
  erase_data();
}

static void check_read(long last_step) {
  (void)last_step;
  check_data(position_of(share - 1));
  erase_data();
}

static void check_written(long last_step) {
  erase_data();
  read_all(last_step);
  check_data((double)last_step);
}

const Pattern file_patterns[] = {
    {"open_close", open_close, 1, make_file, NULL, remove_file},
    {"append", append, 1, make_and_open, check_pointer, close_and_remove},
    {"write_all_by", write_all, 1, open_view, check_written, close_view},
    {"write_alone_by", write_alone, 1, open_view, check_written, close_view},
    {"read_all_by", read_all, 1, open_view_to_read, check_read, close_view},
    {"read_alone_by", read_alone, 1, open_view_to_read, check_read, close_view},
    {0},
};
