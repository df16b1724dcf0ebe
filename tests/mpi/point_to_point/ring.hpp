// A fixture in which each rank sends to the next and receives from the one before.
#pragma once

#include <gtest/gtest.h>
#include <mpi.h>

#include <array>
#include <numeric>
#include <vector>

namespace point_to_point_test {

using Ints = std::vector<int>;

/// In ints: both sides of the end of a slot and of the short protocol, and well beyond.
inline constexpr std::array lengths{0, 1, 8, 9, 1000, 8192, 8193, 300000};
constexpr int long_length = 33000;

inline Ints ramp(int length, int first) {
  Ints values(length);
  std::iota(values.begin(), values.end(), first);
  return values;
}

inline int ints_in(const MPI_Status& status) {
  int count = -1;
  MPI_Get_count(&status, MPI_INT, &count);
  return count;
}

class Ring : public testing::Test {
 protected:
  Ring() {
    MPI_Comm_rank(world, &me);
    MPI_Comm_size(world, &ranks);
    next = (me + 1) % ranks;
    previous = (me + ranks - 1) % ranks;
  }

  MPI_Request start_send(const Ints& data, int tag, decltype(MPI_Isend)* call = MPI_Isend) const {
    MPI_Request request = MPI_REQUEST_NULL;
    call(data.data(), static_cast<int>(data.size()), MPI_INT, next, tag, world, &request);
    return request;
  }

  MPI_Request start_receive(Ints& data, int tag) const {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(data.data(), static_cast<int>(data.size()), MPI_INT, previous, tag, world, &request);
    return request;
  }

  Ints receive(int length, int tag, MPI_Status* status = MPI_STATUS_IGNORE) const {
    Ints data(length, -1);
    MPI_Recv(data.data(), length, MPI_INT, previous, tag, world, status);
    return data;
  }

  void signal_next(int tag) const { MPI_Send(nullptr, 0, MPI_INT, next, tag, world); }

  static bool test(MPI_Request& request) {
    int flag = 0;
    MPI_Test(&request, &flag, MPI_STATUS_IGNORE);
    return flag != 0;
  }

  static void wait(MPI_Request& request) { MPI_Wait(&request, MPI_STATUS_IGNORE); }

  MPI_Comm world = MPI_COMM_WORLD;
  int me = 0;
  int ranks = 0;
  int next = 0;
  int previous = 0;
};

/// Calls return their errors.
class ForgivingRing : public Ring {
 protected:
  ForgivingRing() { set_handlers(MPI_ERRORS_RETURN); }
  ~ForgivingRing() override { set_handlers(MPI_ERRORS_ARE_FATAL); }

  static void set_handlers(MPI_Errhandler handler) {
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  }

  static int class_of(int code) {
    int error_class = -1;
    MPI_Error_class(code, &error_class);
    return error_class;
  }

  int value = 0;
  MPI_Status status{};
};

}  // namespace point_to_point_test
