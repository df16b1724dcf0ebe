! With mixed.c: handles, statuses and attributes cross between the languages.
program mixed
  use, intrinsic :: iso_c_binding
  use mpi_f08
  use checks
  implicit none
  interface
    subroutine receive_in_c(comm, datatype, values, request) bind(c)
      import
      type(MPI_Comm), intent(in) :: comm
      type(MPI_Datatype), intent(out) :: datatype
      integer(c_int), asynchronous, target :: values(*)
      type(MPI_Request), intent(out) :: request
    end subroutine
    integer(c_int) function count_in_c(status, datatype) bind(c)
      import
      type(MPI_Status), intent(in) :: status
      type(MPI_Datatype), intent(in) :: datatype
    end function
    integer(c_intptr_t) function swap_attribute_in_c(comm, key, address) bind(c)
      import
      type(MPI_Comm), intent(in) :: comm
      integer(c_int), value :: key
      integer(c_intptr_t), value :: address
    end function
  end interface
  type(MPI_Comm) :: comm, copy
  type(MPI_Datatype) :: pair
  type(MPI_Request) :: request
  type(MPI_Status) :: status
  integer, asynchronous :: values(4)
  integer :: key
  integer(MPI_ADDRESS_KIND) :: value
  logical :: found

  call start()
  call MPI_Comm_dup(MPI_COMM_WORLD, comm)
  call receive_in_c(comm, pair, values, request)
  call MPI_Send([rank, 1, 2, 3], 2, pair, right, 0, comm)
  call MPI_Wait(request, status)
  call expect(all(values == [left, 1, 2, 3]), 'a request and a datatype from C')
  call expect(count_in_c(status, pair) == 2, 'a status in C')
  call expect(count_in_c(MPI_STATUS_IGNORE, pair) == -1, 'C to know MPI_STATUS_IGNORE')

  call MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, key, 0_MPI_ADDRESS_KIND)
  call MPI_Comm_set_attr(comm, key, 42_MPI_ADDRESS_KIND)
  call MPI_Comm_dup(comm, copy)
  call MPI_Comm_free(comm)
  call expect(swap_attribute_in_c(copy, key, 17_c_intptr_t) == 42, 'C to get a pointer to 42')
  call MPI_Comm_get_attr(copy, key, value, found)
  call expect(found .and. value == 17, 'an address as a number')
  call finish()
end program
