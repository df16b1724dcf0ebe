! Prints whether an allocatable array lies where another rank can map it.
program allocate_arrays
  use, intrinsic :: iso_c_binding, only: c_ptr
  use mpi
  implicit none
  real(8), allocatable :: terms(:)
  integer(MPI_ADDRESS_KIND) :: bytes
  type(c_ptr) :: start
  integer :: rank, window, unit, error

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  allocate (terms(100000), source=1d0)
  terms = [terms, terms]
  call MPI_Allreduce(MPI_IN_PLACE, terms, size(terms), MPI_REAL8, MPI_SUM, MPI_COMM_WORLD, error)
  bytes = 8*size(terms)
  call MPI_Win_create(terms, bytes, 8, MPI_INFO_NULL, MPI_COMM_WORLD, window, error)
  call MPI_Win_shared_query(window, 1 - rank, bytes, unit, start, error)
  call MPI_Win_free(window, error)
  call MPI_Finalize(error)
  if (rank == 0) print '(i0, 1x, i0)', bytes, nint(sum(terms))
  deallocate (terms)
end program
