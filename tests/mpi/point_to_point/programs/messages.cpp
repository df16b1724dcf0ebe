// Scenarios for two ranks that are watched from outside. The first argument names one.
#include <mpi.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <string_view>
#include <vector>

namespace {

constexpr int long_size = 1 << 20;

int me = 0;
std::vector<char> data(long_size);

void send(int size, int tag) { MPI_Send(data.data(), size, MPI_CHAR, 1 - me, tag, MPI_COMM_WORLD); }

void receive(int size, int tag) {
  MPI_Recv(data.data(), size, MPI_CHAR, 1 - me, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

void earn_lanes() {
  for (int round = 0; round < 50; ++round) {
    send(0, 0);
    receive(0, 0);
  }
}

/// One rank stays out of the library until the other has said, by a signal, that it is done.
class Absence {
 public:
  Absence() {
    const int own = getpid();
    MPI_Sendrecv(&own, 1, MPI_INT, 1 - me, 0, &other_, 1, MPI_INT, 1 - me, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    std::signal(SIGUSR1, [](int) { called_back = 1; });
    MPI_Barrier(MPI_COMM_WORLD);
  }

  static void stay_away() {
    while (called_back == 0) usleep(500);
  }
  void call_back() const { kill(other_, SIGUSR1); }

 private:
  static inline volatile std::sig_atomic_t called_back = 0;
  int other_ = 0;
};

void absent_receiver() {
  std::vector<MPI_Request> requests(2, MPI_REQUEST_NULL);
  if (me == 1) {
    MPI_Irecv(data.data(), long_size, MPI_CHAR, 0, 1, MPI_COMM_WORLD, requests.data());
    MPI_Irecv(nullptr, 0, MPI_CHAR, 0, 2, MPI_COMM_WORLD, &requests[1]);
  }
  const Absence absence;
  if (me == 0) {
    usleep(5000);
    send(long_size, 1);
    MPI_Ssend(nullptr, 0, MPI_CHAR, 1, 2, MPI_COMM_WORLD);
    absence.call_back();
  } else {
    Absence::stay_away();
  }
  MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
}

/// The receiver is late, so that the sender leaves with sends still queued.
void absent_sender() {
  std::vector<MPI_Request> requests(2000, MPI_REQUEST_NULL);
  const auto size_of = [&](const MPI_Request& request) {
    return &request == &requests.back() ? long_size : 2000;
  };
  const Absence absence;
  if (me == 0) {
    for (MPI_Request& request : requests) {
      MPI_Isend(data.data(), size_of(request), MPI_CHAR, 1, 1, MPI_COMM_WORLD, &request);
    }
    Absence::stay_away();
  } else {
    usleep(20000);
    for (const MPI_Request& request : requests) receive(size_of(request), 1);
    absence.call_back();
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

/// Ends the job unless a long and a synchronous send are both cancelled.
void cancel_two_sends(bool awaits_refusal) {
  std::array<MPI_Request, 2> requests{};
  MPI_Isend(data.data(), long_size, MPI_CHAR, 1, 1, MPI_COMM_WORLD, requests.data());
  MPI_Issend(nullptr, 0, MPI_CHAR, 1, 1, MPI_COMM_WORLD, &requests[1]);
  for (int flag = 0; awaits_refusal && flag == 0;)
    MPI_Request_get_status_all(2, requests.data(), &flag, MPI_STATUSES_IGNORE);
  for (MPI_Request& request : requests) {
    MPI_Status status{};
    int is_cancelled = 0;
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &is_cancelled);
    if (is_cancelled == 0) MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

void cancel_for_an_absent_receiver() {
  const Absence absence;
  if (me == 1) return Absence::stay_away();
  cancel_two_sends(false);
  absence.call_back();
}

/// An absent sender has marked its partitions before the receive is made. An absent receiver has
/// started before the sender marks any.
void transfer_partitions(int absent) {
  constexpr int partitions = 4;
  MPI_Request request = MPI_REQUEST_NULL;
  const Absence absence;
  const auto begin = [&] {
    if (me == 1) {
      MPI_Precv_init(data.data(), 1, long_size, MPI_CHAR, 0, 1, MPI_COMM_WORLD, MPI_INFO_NULL,
                     &request);
      return void(MPI_Start(&request));
    }
    data.back() = 'z';
    MPI_Psend_init(data.data(), partitions, long_size / partitions, MPI_CHAR, 1, 1, MPI_COMM_WORLD,
                   MPI_INFO_NULL, &request);
    MPI_Start(&request);
    for (int partition = 0; partition < partitions; ++partition) MPI_Pready(partition, request);
  };
  if (me == absent) {
    begin();
    send(0, 2);
    Absence::stay_away();
  } else {
    receive(0, 2);
    begin();
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (me != absent) absence.call_back();
  if (data.back() != 'z') MPI_Abort(MPI_COMM_WORLD, 1);
  MPI_Request_free(&request);
}

void free_both_requests() {
  MPI_Request request = MPI_REQUEST_NULL;
  if (me == 0) {
    data.back() = 'z';
    MPI_Isend(data.data(), long_size, MPI_CHAR, 1, 1, MPI_COMM_WORLD, &request);
  } else {
    MPI_Irecv(data.data(), long_size, MPI_CHAR, 0, 1, MPI_COMM_WORLD, &request);
  }
  MPI_Request_free(&request);
}

void leave_a_buffered_message() {
  if (me == 1) {
    usleep(10000);
    return receive(long_size, 1);
  }
  data.back() = 'z';
  MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
  MPI_Bsend(data.data(), long_size, MPI_CHAR, 1, 1, MPI_COMM_WORLD);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  const std::string_view scenario = argc > 1 ? argv[1] : "";
  earn_lanes();
  if (scenario == "absent_receiver") absent_receiver();
  if (scenario == "absent_sender") absent_sender();
  if (scenario == "cancel_absent") cancel_for_an_absent_receiver();
  if (scenario == "cancel_early" && me == 0) cancel_two_sends(false);
  if (scenario == "cancel_refused" && me == 0) cancel_two_sends(true);
  if (scenario == "partitions_absent_sender") transfer_partitions(0);
  if (scenario == "partitions_absent_receiver") transfer_partitions(1);
  if (scenario == "truncated") me == 0 ? send(100, 7) : receive(60, 7);
  if (scenario == "never_received" && me == 0) send(long_size, 7);
  if (scenario == "freed") free_both_requests();
  if (scenario == "buffered") leave_a_buffered_message();
  MPI_Finalize();
  return (scenario == "freed" || scenario == "buffered") && data.back() != 'z' ? 1 : 0;
}
