! The heat stencil of heat_mpi.c in Fortran. A plate's top edge is hot and its other edges are cold.
! Each rank owns a strip of rows, with a copy of the row above and the row below. A row is not
! contiguous in Fortran, and mpi_f08 sends it as it lies.
program heat
  use mpi_f08
  implicit none
  integer, parameter :: plate_rows = 120, columns = 256, steps = 2000
  double precision, allocatable, asynchronous :: strip(:, :)
  double precision :: serial(0:plate_rows + 1, columns)
  integer :: rank, ranks, above, below, first, rows, step, wrong

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  if (ranks > plate_rows) error stop 'there are more ranks than rows'
  above = merge(rank - 1, MPI_PROC_NULL, rank > 0)
  below = merge(rank + 1, MPI_PROC_NULL, rank < ranks - 1)
  first = plate_rows * rank / ranks + 1
  rows = plate_rows * (rank + 1) / ranks - first + 1

  allocate (strip(0:rows + 1, columns), source=0d0)
  if (rank == 0) strip(0, :) = 100
  do step = 1, steps
    call diffuse(strip)
    call exchange_rows()
  end do

  ! The sums are the same when one rank solves the whole problem, so every bit must be.
  serial = 0
  serial(0, :) = 100
  do step = 1, steps
    call diffuse(serial)
  end do
  wrong = count(abs(strip(1:rows, :) - serial(first:first + rows - 1, :)) > 0)
  call MPI_Allreduce(MPI_IN_PLACE, wrong, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
  if (rank == 0) call report()
  call MPI_Finalize()
  if (wrong /= 0) error stop

contains

  ! Each inner point becomes the mean of its neighbours.
  subroutine diffuse(plate)
    double precision, intent(inout) :: plate(0:, :)
    integer :: last
    last = size(plate, 1) - 2
    plate(1:last, 2:columns - 1) = (plate(0:last - 1, 2:columns - 1) + plate(2:, 2:columns - 1) &
                                    + plate(1:last, :columns - 2) + plate(1:last, 3:)) / 4
  end subroutine

  subroutine exchange_rows()
    type(MPI_Datatype), parameter :: number = MPI_DOUBLE_PRECISION
    type(MPI_Request) :: requests(4)
    call MPI_Irecv(strip(0, :), columns, number, above, 0, MPI_COMM_WORLD, requests(1))
    call MPI_Irecv(strip(rows + 1, :), columns, number, below, 0, MPI_COMM_WORLD, requests(2))
    call MPI_Isend(strip(1, :), columns, number, above, 0, MPI_COMM_WORLD, requests(3))
    call MPI_Isend(strip(rows, :), columns, number, below, 0, MPI_COMM_WORLD, requests(4))
    call MPI_Waitall(4, requests, MPI_STATUSES_IGNORE)
  end subroutine

  subroutine report()
    write (*, '(a, i0, a, f0.3, a, i0, a)', advance='no') 'Fortran, ', ranks, ' ranks: ', &
      serial(plate_rows / 2 + 1, columns / 2 + 1), ' degrees at the centre after ', steps, ' steps; '
    if (wrong == 0) then
      print '(a)', 'matches the serial answer'
    else
      print '(i0, a)', wrong, ' points are WRONG'
    end if
  end subroutine

end program
