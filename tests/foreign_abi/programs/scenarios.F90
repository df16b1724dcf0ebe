! Calls whose arguments another ABI spells differently, with `use mpi` or mpif.h. On three ranks.
module common
#ifdef INCLUDE_FILE
  implicit none
  include 'mpif.h'
#else
  use mpi
  implicit none
#endif
  integer :: rank, left, right, ierror, failed = 0, handled = 0

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (holds) return
    failed = failed + 1
    print '(a, i0, 2a)', 'rank ', rank, ' expected: ', what
  end subroutine

  subroutine add(in, inout, count, datatype)
    integer :: count, datatype, in(count), inout(count)
    call expect(datatype == MPI_INTEGER, 'the datatype of an operation')
    inout = in + inout
  end subroutine

  subroutine note_error(comm, code)
    integer :: comm, code
    call expect(comm == MPI_COMM_SELF, 'the communicator of a handler')
    handled = code
  end subroutine

  subroutine messages()
    integer :: status(MPI_STATUS_SIZE), statuses(MPI_STATUS_SIZE, 2), requests(2), got(4), index
    logical, external :: c_sees
    call MPI_Sendrecv([rank, 7], 2, MPI_INTEGER, right, 9, got, 4, MPI_INTEGER, MPI_ANY_SOURCE, &
                      MPI_ANY_TAG, MPI_COMM_WORLD, status, ierror)
    call expect(got(1) == left .and. status(MPI_SOURCE) == left, 'a wildcard receive')
    call expect(c_sees(MPI_COMM_WORLD, MPI_INTEGER, status, MPI_STATUS_IGNORE), 'the same in C')
    call MPI_Barrier(MPI_COMM_WORLD, ierror)
    call MPI_Irecv(got, 1, MPI_INTEGER, MPI_PROC_NULL, 0, MPI_COMM_WORLD, requests(1), ierror)
    call MPI_Irecv(got, 1, MPI_INTEGER, left, 1, MPI_COMM_WORLD, requests(2), ierror)
    call MPI_Send(rank, 1, MPI_INTEGER, right, 1, MPI_COMM_WORLD, ierror)
    call MPI_Waitall(2, requests, statuses, ierror)
    call expect(all(statuses(MPI_SOURCE, :) == [MPI_PROC_NULL, left]), 'statuses')
    call expect(all(requests == MPI_REQUEST_NULL), 'null requests')
    call MPI_Ibarrier(MPI_COMM_WORLD, requests(2), ierror)
    MPI_STATUS_IGNORE(MPI_TAG) = 55
    call MPI_Waitany(2, requests, index, MPI_STATUS_IGNORE, ierror)
    call expect(index == 2 .and. MPI_STATUS_IGNORE(MPI_TAG) == 55, 'an index, and no status')
  end subroutine

  subroutine sentinels()
    integer :: sum, op, absolute, graph, in, out
    integer, volatile :: word
    integer(MPI_ADDRESS_KIND) :: address(1)
    logical :: is_weighted
    sum = rank
    call MPI_Op_create(add, .true., op, ierror)
    call MPI_Allreduce(MPI_IN_PLACE, sum, 1, MPI_INTEGER, op, MPI_COMM_WORLD, ierror)
    call MPI_Op_free(op, ierror)
    call expect(sum == 3 .and. op == MPI_OP_NULL, 'MPI_IN_PLACE')
    word = rank + 40
    call MPI_Get_address(word, address(1), ierror)
    call MPI_Type_create_struct(1, [1], address, [MPI_INTEGER], absolute, ierror)
    call MPI_Type_commit(absolute, ierror)
    call MPI_Bcast(MPI_BOTTOM, 1, absolute, 2, MPI_COMM_WORLD, ierror)
    call MPI_Type_free(absolute, ierror)
    call expect(word == 42, 'MPI_BOTTOM')
    call MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, [left], MPI_UNWEIGHTED, 1, [right], &
                                        MPI_UNWEIGHTED, MPI_INFO_NULL, .false., graph, ierror)
    call MPI_Dist_graph_neighbors_count(graph, in, out, is_weighted, ierror)
    call MPI_Comm_free(graph, ierror)
    call expect(.not. is_weighted, 'MPI_UNWEIGHTED')
  end subroutine

  subroutine attributes_and_errors()
    integer(MPI_ADDRESS_KIND) :: value
    integer :: key, copy, handler, length
    logical :: found
    character(MPI_MAX_OBJECT_NAME) :: name
    call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_IO, value, found, ierror)
    call expect(found .and. value == MPI_ANY_SOURCE, 'a predefined attribute')
    call MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, key, value, ierror)
    call MPI_Comm_set_attr(MPI_COMM_SELF, key, 77_MPI_ADDRESS_KIND, ierror)
    call MPI_Comm_dup(MPI_COMM_SELF, copy, ierror)
    call MPI_Comm_get_attr(copy, key, value, found, ierror)
    call MPI_Comm_free_keyval(key, ierror)
    call expect(found .and. value == 77 .and. key == MPI_KEYVAL_INVALID, 'an attribute')
    call MPI_Comm_set_name(copy, repeat('x', 127), ierror)
    call MPI_Comm_get_name(copy, name, length, ierror)
    call expect(length == len(name) .and. name(length:) == 'x', 'a name that is cut')
    call MPI_Comm_free(copy, ierror)
    call MPI_Comm_create_errhandler(note_error, handler, ierror)
    call MPI_Comm_set_errhandler(MPI_COMM_SELF, handler, ierror)
    call MPI_Bcast(key, 1, MPI_INTEGER, 4, MPI_COMM_SELF, ierror)
    call expect(ierror == MPI_ERR_ROOT .and. handled == MPI_ERR_ROOT, 'an error class')
  end subroutine

  subroutine old_calls()
    integer :: pair(2), first, second, padded, extent
    call MPI_Address(pair(1), first, ierror)
    call MPI_Address(pair(2), second, ierror)
    call MPI_Type_struct(2, [1, 1], [0, 5*(second - first)], [MPI_INTEGER, MPI_UB], padded, ierror)
    call MPI_Type_extent(padded, extent, ierror)
    call MPI_Type_free(padded, ierror)
    call expect(extent == 20, 'MPI_UB')
#ifndef INCLUDE_FILE
    call MPI_Sizeof(1d0, first, ierror)
    call MPI_Sizeof(pair, second, ierror)
    call expect(first == 8 .and. second == 4, 'MPI_Sizeof')
#endif
  end subroutine

end module

program scenarios
  use common
  implicit none
  integer :: level, all_failed
  call MPI_Init_thread(MPI_THREAD_FUNNELED, level, ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  call expect(level == MPI_THREAD_FUNNELED, 'the level that was asked for')
  left = modulo(rank - 1, 3)
  right = modulo(rank + 1, 3)
  call messages()
  call sentinels()
  call attributes_and_errors()
  call old_calls()
  call MPI_Allreduce(failed, all_failed, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierror)
  call MPI_Finalize(ierror)
  if (rank == 0 .and. all_failed == 0) print '(a)', 'passed'
end program
