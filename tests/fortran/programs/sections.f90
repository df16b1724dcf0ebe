! mpi_f08, and above all its array sections. Fortran's own assignments give the expected results.
module section_callbacks
  use, intrinsic :: iso_c_binding
  use mpi_f08
  implicit none

contains

  subroutine add_large(left, right, count, datatype)
    type(c_ptr), value :: left, right
    integer(MPI_COUNT_KIND) :: count
    type(MPI_Datatype) :: datatype
    integer, pointer :: lefts(:), rights(:)
    call c_f_pointer(left, lefts, [count])
    call c_f_pointer(right, rights, [count])
    if (datatype == MPI_INTEGER) rights = rights + lefts
  end subroutine

end module

program sections
  use, intrinsic :: iso_c_binding
  use mpi_f08
  use checks
  use section_callbacks
  implicit none
  type(MPI_Comm), parameter :: world = MPI_COMM_WORLD, self = MPI_COMM_SELF
  integer, parameter :: wide = MPI_ADDRESS_KIND
  integer :: i

  call start()
  select case (scenario)
  case ('handles'); call handles()
  case ('any_section'); call any_section()
  case ('other_descriptors'); call other_descriptors()
  case ('no_temporary'); call no_temporary()
  case ('collectives'); call collectives()
  case ('windows'); call windows()
  case ('partitions'); call partitions()
  case ('files'); call files()
  case ('large_counts'); call large_counts()
  case ('bad_sections'); call bad_sections()
  end select
  call finish()

contains

  subroutine handles()
    type(MPI_Comm) :: copy
    type(MPI_Status) :: status, again
    type(c_ptr) :: detached
    integer :: integers(MPI_STATUS_SIZE), count, ierror
    logical :: found
    call MPI_Comm_dup(world, copy)
    call expect(copy /= world .and. copy == copy, 'operators')
    call expect(all([copy, self] == self .eqv. [.false., .true.]), 'elemental operators')
    call MPI_Sendrecv_replace(integers, 3, MPI_INTEGER, right, 4, left, 4, copy, status)
    call MPI_Status_f082f(status, integers)
    call MPI_Status_f2f08(integers, again, ierror)
    call MPI_Get_count(again, MPI_INTEGER, count)
    call expect(status%MPI_SOURCE == left .and. integers(MPI_TAG) == 4 .and. count == 3, 'a status')
    call MPI_Attr_get(copy, MPI_TAG_UB, count, found, ierror)
    call MPI_Attr_get(copy%MPI_VAL, MPI_TAG_UB, integers(1), found, ierror)
    call expect(count == integers(1), 'an old call with either kind of handle')
    call MPI_Comm_free(copy)
    call expect(copy == MPI_COMM_NULL, 'a null handle')
    call MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0)
    call MPI_Buffer_detach(detached, count)
    call expect(c_associated(detached, c_loc(MPI_BUFFER_AUTOMATIC)), 'the automatic buffer')
  end subroutine

  integer function drawn(lowest, highest)
    integer, intent(in) :: lowest, highest
    real :: fraction
    call random_number(fraction)
    drawn = min(lowest + int(fraction * (highest - lowest + 1)), highest)
  end function

  ! Sections of any stride and direction, with datatypes that do and do not fit their rows.
  subroutine any_section()
    integer, asynchronous :: cube(6, 5, 4), plain(120)
    integer :: original(6, 5, 4), expected(6, 5, 4), row(120), first(3), last(3), step(3)
    integer :: round, axis, length, gap, count, total, seeds
    integer, allocatable :: chosen(:)
    type(MPI_Datatype) :: datatype
    type(MPI_Request) :: requests(2)
    call random_seed(size=seeds)
    call random_seed(put=[(rank + 17 * i, i=1, seeds)])
    original = reshape([(i, i=1, 120)], shape(cube))
    do round = 1, 400
      do axis = 1, 3
        first(axis) = drawn(1, size(cube, axis))
        last(axis) = drawn(1, size(cube, axis))
        step(axis) = sign(drawn(1, 2), last(axis) - first(axis))
      end do
      cube = original
      expected = original
      associate (a => first, z => last, s => step)
        total = size(cube(a(1):z(1):s(1), a(2):z(2):s(2), a(3):z(3):s(3)))
        row(:total) = reshape(cube(a(1):z(1):s(1), a(2):z(2):s(2), a(3):z(3):s(3)), [total])
        length = drawn(1, 3)
        gap = drawn(0, 1) * drawn(1, 2)
        count = drawn(0, total / (length + gap))
        call spaced_type(length, gap, datatype)
        chosen = [(i / length * (length + gap) + modulo(i, length) + 1, i=0, count * length - 1)]

        call MPI_Irecv(plain, 120, MPI_INTEGER, 0, 0, self, requests(1))
        call MPI_Issend(cube(a(1):z(1):s(1), a(2):z(2):s(2), a(3):z(3):s(3)), count, datatype, 0, &
                        0, self, requests(2))
        call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE)
        call expect(all(plain(:size(chosen)) == row(chosen)), 'the elements of a section')

        call MPI_Irecv(cube(a(1):z(1):s(1), a(2):z(2):s(2), a(3):z(3):s(3)), count, datatype, 0, 0, &
                       self, requests(1))
        call MPI_Type_free(datatype)
        call MPI_Send(-row(chosen), size(chosen), MPI_INTEGER, 0, 0, self)
        call MPI_Wait(requests(1), MPI_STATUS_IGNORE)
        row(chosen) = -row(chosen)
        expected(a(1):z(1):s(1), a(2):z(2):s(2), a(3):z(3):s(3)) = &
          reshape(row, (last - first) / step + 1)
        call expect(all(cube == expected), 'only those elements to be written')
      end associate
    end do
  end subroutine

  subroutine spaced_type(length, gap, datatype)
    integer, intent(in) :: length, gap
    type(MPI_Datatype), intent(out) :: datatype
    type(MPI_Datatype) :: run
    call MPI_Type_contiguous(length, MPI_INTEGER, run)
    call MPI_Type_create_resized(run, 0_wide, 4_wide * (length + gap), datatype)
    call MPI_Type_free(run)
    call MPI_Type_commit(datatype)
  end subroutine

  subroutine expect_sent(buffer, values, what)
    type(*), intent(in) :: buffer(..)
    integer, intent(in) :: values(:)
    character(*), intent(in) :: what
    integer :: got(size(values))
    call MPI_Sendrecv(buffer, size(got), MPI_INTEGER, 0, 0, got, size(got), MPI_INTEGER, 0, 0, self, &
                      MPI_STATUS_IGNORE)
    call expect(all(got == values), what)
  end subroutine

  subroutine pass_on(assumed_size, assumed_shape)
    integer, intent(in) :: assumed_size(2, *), assumed_shape(:)
    call expect_sent(assumed_size, [1, 2, 3, 4], 'an array of assumed size')
    call expect_sent(assumed_shape, [1, 3, 5], 'an array of assumed shape')
  end subroutine

  ! gfortran fills a descriptor in a different place for each of these.
  subroutine other_descriptors()
    type :: pair
      integer :: one, other
    end type
    type(pair), target :: pairs(4)
    integer, target :: six(6)
    integer, pointer :: some(:), square(:, :)
    integer, allocatable :: made(:), table(:, :)
    character(:), allocatable :: words(:)
    character(6) :: letters
    class(*), allocatable :: anything(:)
    six = [(i, i=1, 6)]
    pairs = [(pair(i, -i), i=1, 4)]
    call pass_on(six, six(::2))
    call expect_sent(pack(six, six > 3), [4, 5, 6], 'the result of an intrinsic')
    made = cshift(six, 1)
    call expect_sent(made, [2, 3, 4, 5, 6, 1], 'an array that an assignment allocated')
    table = reshape(six, [2, 3])
    call expect_sent(table, six, 'a table')
    call expect_sent(transpose(table), [1, 3, 5, 2, 4, 6], 'a transposed table')
    call expect_sent(table(2, :), [2, 4, 6], 'a row')
    call expect_sent(six(4:3), [integer ::], 'an empty section')
    call expect_sent(pairs(::2), [1, -1, 3, -3], 'a section of a derived type')
    call expect_sent(pairs%other, [-1, -2, -3, -4], 'a component')
    some => pairs%other
    call expect_sent(some, [-1, -2, -3, -4], 'a pointer to a component')
    call c_f_pointer(c_loc(six), square, [2, 3])
    call expect_sent(square(:, ::2), [1, 2, 5, 6], 'a pointer from C')
    allocate (anything, source=six)
    call MPI_Sendrecv(anything(::2), 3, MPI_INTEGER, 0, 0, made, 3, MPI_INTEGER, 0, 0, self, &
                      MPI_STATUS_IGNORE)
    call expect(all(made(:3) == [1, 3, 5]), 'a polymorphic section')
    words = ['abc', 'def', 'ghi']
    call MPI_Sendrecv(words(::2), 6, MPI_CHARACTER, 0, 0, letters, 6, MPI_CHARACTER, 0, 0, self, &
                      MPI_STATUS_IGNORE)
    call expect(letters == 'abcghi', 'strings')
  end subroutine

  subroutine no_temporary()
    integer, asynchronous :: out(2, 3), in(3, 3)
    type(MPI_Request) :: requests(2)
    integer :: round
    in = 0
    call MPI_Send_init(out(1, :), 3, MPI_INTEGER, right, 0, world, requests(1))
    call MPI_Recv_init(in(2, 3:1:-1), 3, MPI_INTEGER, left, 0, world, requests(2))
    do round = 1, 2
      out(1, :) = [rank, round, 9]
      call MPI_Startall(2, requests)
      call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE)
      call expect(all(in(2, :) == [9, round, left]) .and. all(in(::2, :) == 0), 'current values')
    end do
    call MPI_Request_free(requests(1))
    call MPI_Request_free(requests(2))
  end subroutine

  subroutine collectives()
    integer, asynchronous :: mine(2, 3), sums(3, 4), row(2, ranks), plane(3, 2 * ranks)
    type(MPI_Request) :: request
    logical :: is_complete
    integer, allocatable :: at_root(:, :)
    integer :: round
    if (rank == 0) allocate (at_root(1, ranks))
    call MPI_Gather(rank, 1, MPI_INTEGER, at_root, 1, MPI_INTEGER, 0, world)
    if (rank == 0) call expect(at_root(1, ranks) == ranks - 1, 'an array that only the root has')
    mine = 1
    sums = -1
    call MPI_Iallreduce(mine(1, :), sums(2, :), 3, MPI_INTEGER, MPI_SUM, world, request)
    sums(2, 4) = 77
    call MPI_Wait(request, MPI_STATUS_IGNORE)
    call expect(all(sums(2, :) == [ranks, ranks, ranks, 77]), 'sums, and a change beyond them kept')
    call expect(all(sums(::2, :) == -1) .and. request == MPI_REQUEST_NULL, 'no other change')

    call MPI_Allreduce_init(MPI_IN_PLACE, sums(3, :), 4, MPI_INTEGER, MPI_MAX, world, &
                            MPI_INFO_NULL, request)
    do round = 1, 2
      sums(3, :) = round * rank
      call MPI_Start(request)
      is_complete = .false.
      do while (.not. is_complete)
        call MPI_Request_get_status(request, is_complete, MPI_STATUS_IGNORE)
      end do
      call expect(all(sums(3, :) == round * (ranks - 1)), 'a persistent reduction')
      call MPI_Wait(request, MPI_STATUS_IGNORE)
    end do
    call MPI_Request_free(request)

    row = -1
    call MPI_Iallgather(rank, 1, MPI_INTEGER, row(1, ranks:1:-1), 1, MPI_INTEGER, world, request)
    call MPI_Wait(request, MPI_STATUS_IGNORE)
    call expect(all(row(1, :) == [(ranks - i, i=1, ranks)]) .and. all(row(2, :) == -1), 'a row')

    plane = rank
    call MPI_Ialltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, plane(:2, ::2), 2, MPI_INTEGER, world, &
                       request)
    call MPI_Wait(request, MPI_STATUS_IGNORE)
    call expect(all(plane(2, ::2) == [(i, i=0, ranks - 1)]) .and. all(plane(3, :) == rank), 'a plane')

    row = -1
    call MPI_Gather(rank, 1, MPI_INTEGER, row(2, :), 1, merge(MPI_INTEGER, MPI_DATATYPE_NULL, rank == 0), &
                    0, world)
    call expect(row(2, ranks) == merge(ranks - 1, -1, rank == 0), 'a type that only the root gives')
  end subroutine

  subroutine windows()
    integer, asynchronous :: exposed(4), source(2, 8), fetched(4, 2)
    type(MPI_Datatype) :: alternate
    type(MPI_Win) :: win
    exposed = 100
    source = reshape([(i, i=1, 16)], shape(source))
    call spaced_type(1, 1, alternate)
    call MPI_Win_create(exposed, 16_wide, 4, MPI_INFO_NULL, world, win)
    call MPI_Win_fence(0, win)
    call MPI_Accumulate(source(1, :), 4, alternate, right, 0_wide, 4, MPI_INTEGER, MPI_SUM, win)
    call MPI_Win_fence(0, win)
    call MPI_Get(fetched(::2, :), 4, MPI_INTEGER, left, 0_wide, 4, MPI_INTEGER, win)
    call MPI_Win_fence(0, win)
    call expect(all([fetched(::2, :)] == [101, 105, 109, 113]), 'every other of every other')
    call MPI_Win_free(win)
  end subroutine

  subroutine files()
    integer, parameter :: mode = MPI_MODE_CREATE + MPI_MODE_RDWR + MPI_MODE_DELETE_ON_CLOSE
    integer(MPI_OFFSET_KIND), parameter :: zero = 0
    character(200) :: path
    type(MPI_File) :: file
    integer :: values(8)
    call get_command_argument(2, path)
    call MPI_File_open(world, path, mode, MPI_INFO_NULL, file)
    call MPI_File_set_view(file, zero + 16 * rank, MPI_INTEGER, MPI_INTEGER, 'external32', MPI_INFO_NULL)
    values = [(i, i=1, 8)]
    call MPI_File_write(file, values(::2), 4, MPI_INTEGER, MPI_STATUS_IGNORE)
    call MPI_File_read_at(file, zero, values(8:2:-2), 4, MPI_INTEGER, MPI_STATUS_IGNORE)
    call expect(all(values == [1, 7, 3, 5, 5, 3, 7, 1]), 'sections in another representation')
    call MPI_File_close(file)
  end subroutine

  subroutine partitions()
    integer, asynchronous :: values(12), into(12)
    type(MPI_Request) :: both(2)
    integer :: round
    logical :: has_arrived
    call MPI_Psend_init(values(::2), 3, 2_MPI_COUNT_KIND, MPI_INTEGER, right, 0, world, MPI_INFO_NULL, both(1))
    call MPI_Precv_init(into(12:2:-2), 2, 3_MPI_COUNT_KIND, MPI_INTEGER, left, 0, world, MPI_INFO_NULL, both(2))
    do round = 1, 2
      into = 0
      call MPI_Startall(2, both)
      values = [(100 * rank + round * i, i=1, 12)]
      call MPI_Pready_range(1, 2, both(1))
      has_arrived = .false.
      do while (.not. has_arrived)
        call MPI_Parrived(both(2), 1, has_arrived)
      end do
      call expect(all(into(6:2:-2) == 100 * left + round * [7, 9, 11]), 'a partition that has arrived')
      if (round == 1) call MPI_Pready(0, both(1))
      if (round == 2) call MPI_Pready_list(1, [0], both(1))
      call MPI_Waitall(2, both, MPI_STATUSES_IGNORE)
      call expect(all(into(12:2:-2) == 100 * left + round * [(i, i=1, 11, 2)]), 'every partition')
      call expect(all(into(::2) == 0), 'the gaps between them')
    end do
    call MPI_Request_free(both(1))
    call MPI_Request_free(both(2))
  end subroutine

  subroutine large_counts()
    integer(MPI_COUNT_KIND), parameter :: many = 3 * 2_MPI_COUNT_KIND**31
    integer(MPI_COUNT_KIND) :: bytes, integers, addresses, counts, types
    type(MPI_Datatype) :: huge_type
    type(MPI_Op) :: op
    integer :: values(4), combiner
    call MPI_Type_contiguous(many, MPI_BYTE, huge_type)
    call MPI_Type_size(huge_type, bytes)
    call MPI_Type_get_envelope(huge_type, integers, addresses, counts, types, combiner)
    call expect(bytes == many .and. counts == 1, 'a large type')
    call MPI_Op_create_c(add_large, .true., op)
    values = 1
    call MPI_Allreduce(MPI_IN_PLACE, values(::2), 2_MPI_COUNT_KIND, MPI_INTEGER, op, world)
    call expect(all(values == [ranks, 1, ranks, 1]), 'a large operation')
    values = rank
    call MPI_Bcast(values(::3), 2_MPI_COUNT_KIND, MPI_INTEGER, 0, world)
    call expect(all(values == [0, rank, rank, 0]), 'a large count on a section')
  end subroutine

  subroutine bad_sections()
    character(MPI_MAX_ERROR_STRING) :: text
    integer :: values(10), ierror, length
    type(MPI_Win) :: win
    values = 0
    call MPI_Comm_set_errhandler(world, MPI_ERRORS_RETURN)
    call MPI_Send(values(::2), 6, MPI_INTEGER, right, 0, world, ierror)
    call MPI_Error_string(ierror, text, length)
    call expect(index(text, 'MPI_Send: buf is an array section of 20 bytes, but 6 of') > 0, text)
    call MPI_Send(values(::2), -1, MPI_INTEGER, right, 0, world, ierror)
    call expect(ierror == MPI_ERR_COUNT, 'a negative count')
    call MPI_Send(values(::2), 1, MPI_Datatype(-7), right, 0, world, ierror)
    call expect(ierror == MPI_ERR_TYPE, 'an invalid type')
    call MPI_Allreduce(MPI_IN_PLACE, values(::2), 6, MPI_INTEGER, MPI_SUM, world, ierror)
    call expect(ierror == MPI_ERR_BUFFER, 'too short a section for a reduction')
    call MPI_Win_create(values(::2), 20_wide, 4, MPI_INFO_NULL, world, win, ierror)
    call expect(ierror == MPI_ERR_BUFFER, 'a window with gaps')
  end subroutine

end program
