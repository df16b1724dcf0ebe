! Programs that go wrong. The tests know the lines' numbers.
program faults
  use mpi_f08
  implicit none
  character(200) :: fault, path
  integer :: values(4), unit
  call get_command_argument(1, fault)
  call MPI_Init()
  select case (fault)
  case ('rank'); call MPI_Send(values, 1, MPI_INTEGER, 5, 0, MPI_COMM_WORLD)
  case ('section'); call MPI_Bcast(values(::2), 3, MPI_INTEGER, 0, MPI_COMM_WORLD)
  case ('hang'); call MPI_Recv(values(::2), 2, MPI_INTEGER, 0, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
  case ('abort_in_print'); print *, aborted()
  case ('abort')
    call get_command_argument(2, path)
    open (newunit=unit, file=path)
    write (unit, '(a)') 'last words'
    write (path, *) 'an internal file'
    unit = aborted()
  end select
  call MPI_Finalize()

contains

  integer function aborted()
    call MPI_Abort(MPI_COMM_WORLD, 3)
    aborted = 0
  end function

end program
