! What the Fortran test programs share. A program runs the scenario that its argument names.
module checks
  use mpi
  implicit none
  private
  public :: start, finish, expect, scenario, rank, ranks, left, right

  character(40) :: scenario
  integer :: rank, ranks, left, right
  integer :: made = 0, failed = 0

contains

  subroutine start()
    integer :: ierror
    call get_command_argument(1, scenario)
    call MPI_Init(ierror)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierror)
    left = modulo(rank - 1, ranks)
    right = modulo(rank + 1, ranks)
  end subroutine

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    made = made + 1
    if (holds) return
    failed = failed + 1
    print '(a, i0, 2a)', 'rank ', rank, ' expected: ', what
  end subroutine

  subroutine finish()
    integer :: ierror
    call MPI_Finalize(ierror)
    if (failed /= 0 .or. made == 0) error stop 1
    if (rank == 0) print '(a)', 'passed'
  end subroutine

end module
