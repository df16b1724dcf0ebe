! Where Fortran differs from C, through `use mpi`.
module corner_callbacks
  use mpi
  implicit none
  integer :: seen_handle = 0, seen_code = 0, deletions = 0

contains

  subroutine concatenate(left, right, count, datatype)
    integer :: count, datatype
    integer :: left(count), right(count)
    if (datatype == MPI_INTEGER) right = 10 * left + right
  end subroutine

  subroutine note_error(handle, code)
    integer :: handle, code
    seen_handle = handle
    seen_code = code
  end subroutine

  subroutine add_state(handle, key, state, original, copy, is_copied, ierror)
    integer :: handle, key, ierror
    integer(MPI_ADDRESS_KIND) :: state, original, copy
    logical :: is_copied
    seen_handle = handle
    copy = original + state
    is_copied = key /= MPI_KEYVAL_INVALID
    ierror = MPI_SUCCESS
  end subroutine

  subroutine count_deletion(handle, key, value, state, ierror)
    integer :: handle, key, ierror
    integer(MPI_ADDRESS_KIND) :: value, state
    seen_handle = handle
    if (key /= MPI_KEYVAL_INVALID .and. value > state) deletions = deletions + 1
    ierror = MPI_SUCCESS
  end subroutine

  subroutine query(state, status, ierror)
    integer(MPI_ADDRESS_KIND) :: state
    integer :: status(MPI_STATUS_SIZE), ierror
    status(MPI_TAG) = int(state)
    ierror = MPI_SUCCESS
  end subroutine

  subroutine release(state, ierror)
    integer(MPI_ADDRESS_KIND) :: state
    integer :: ierror
    state = -state
    ierror = MPI_SUCCESS
  end subroutine

  subroutine cancel(state, is_complete, ierror)
    integer(MPI_ADDRESS_KIND) :: state
    logical :: is_complete
    integer :: ierror
    if (.not. is_complete) state = state + 1
    ierror = MPI_SUCCESS
  end subroutine

  subroutine write_shifted(memory, datatype, count, file, position, state, ierror)
    integer :: memory(0:*), datatype, count, file(count), ierror
    integer(MPI_OFFSET_KIND) :: position
    integer(MPI_ADDRESS_KIND) :: state
    file = memory(position:position + count - 1) + int(state)
    ierror = merge(MPI_SUCCESS, MPI_ERR_TYPE, datatype == MPI_INTEGER)
  end subroutine

  subroutine extent_in_file(datatype, extent, state, ierror)
    integer :: datatype, ierror
    integer(MPI_ADDRESS_KIND) :: extent, state
    extent = 4
    ierror = merge(MPI_SUCCESS, MPI_ERR_TYPE, datatype == MPI_INTEGER .and. state /= 0)
  end subroutine

end module

program corners
  use, intrinsic :: iso_c_binding
  use mpi
  use checks
  use corner_callbacks
  implicit none
  integer, parameter :: world = MPI_COMM_WORLD, self = MPI_COMM_SELF, wide = MPI_ADDRESS_KIND
  integer :: ierror

  call start()
  select case (scenario)
  case ('strings'); call strings()
  case ('logicals'); call logicals()
  case ('requests'); call requests()
  case ('sentinels'); call sentinels()
  case ('arrays_of_types'); call arrays_of_types()
  case ('operations'); call operations()
  case ('error_handlers'); call error_handlers()
  case ('attributes'); call attributes()
  case ('representations'); call representations()
  case ('allocation'); call allocation()
  case ('kinds'); call kinds()
  case ('removed_calls'); call removed_calls()
  end select
  call finish()

contains

  subroutine strings()
    character(MPI_MAX_INFO_VAL) :: value
    character(MPI_MAX_OBJECT_NAME) :: name
    character(3) :: short
    integer :: info, length
    logical :: found
    call MPI_Info_create(info, ierror)
    call MPI_Info_set(info, '  a key ', ' its value  ', ierror)
    value = repeat('x', len(value))
    call MPI_Info_get_nthkey(info, 0, value, ierror)
    call expect(value == 'a key', 'a key without blanks, padded')
    call MPI_Info_get(info, 'a key', 3, short, found, ierror)
    call expect(found .and. short == 'its', 'all of a short string to be used')
    length = 0
    call MPI_Info_get_string(info, 'a key', length, short, found, ierror)
    call expect(length == 9 .and. short == 'its', 'only a length, with no terminator')
    call MPI_Info_get_string(info, 'a key', length, value, found, ierror)
    call expect(value == 'its value', 'a value')
    call MPI_Info_get(info, 'none', len(value), value, found, ierror)
    call expect(.not. found .and. value == 'its value', 'no change for a missing key')
    call MPI_Info_set(info, repeat('k', MPI_MAX_INFO_KEY), repeat('v', MPI_MAX_INFO_VAL), ierror)
    call MPI_Info_get(info, repeat('k', MPI_MAX_INFO_KEY), len(value), value, found, ierror)
    call expect(found .and. verify(value, 'v') == 0, 'the longest key and value')
    call MPI_Info_free(info, ierror)
    call expect(info == MPI_INFO_NULL, 'a null handle')
    call MPI_Comm_set_name(comm_name=' mine  ', comm=self, ierror=ierror)
    call MPI_Comm_get_name(self, name, length, ierror)
    call expect(name == ' mine' .and. length == 5, 'a name that keeps its leading blank')
  end subroutine

  subroutine logicals()
    integer :: grid, row, sides(2), place(2), size
    logical :: periodic(2), all_true
    call MPI_Cart_create(world, 2, [ranks, 1], [.true., .false.], .false., grid, ierror)
    call MPI_Cart_get(grid, 2, sides, periodic, place, ierror)
    call expect(all(periodic .eqv. [.true., .false.]) .and. place(1) == rank, 'the periods')
    call MPI_Cart_sub(grid, [.false., .true.], row, ierror)
    call MPI_Comm_size(row, size, ierror)
    call expect(size == 1, 'a row')
    call MPI_Allreduce(rank /= 1, all_true, 1, MPI_LOGICAL, MPI_LAND, world, ierror)
    call expect(.not. all_true, 'a conjunction')
  end subroutine

  subroutine requests()
    integer :: many(100), got(100), indices(100), statuses(MPI_STATUS_SIZE, 100), index, done, i
    integer :: scalar, one
    integer(wide) :: state
    logical :: flag
    do i = 1, 100
      call MPI_Irecv(got(i), 1, MPI_INTEGER, 0, i, self, many(i), ierror)
    end do
    call MPI_Send(70, 1, MPI_INTEGER, 0, 70, self, ierror)
    call MPI_Waitany(100, many, index, MPI_STATUS_IGNORE, ierror)
    call expect(index == 70 .and. got(70) == 70 .and. many(70) == MPI_REQUEST_NULL, 'index 70')
    call MPI_Testany(100, many, index, flag, MPI_STATUS_IGNORE, ierror)
    call expect(.not. flag .and. index == MPI_UNDEFINED, 'no index')
    call MPI_Send(1, 1, MPI_INTEGER, 0, 1, self, ierror)
    call MPI_Send(100, 1, MPI_INTEGER, 0, 100, self, ierror)
    call MPI_Waitsome(100, many, done, indices, statuses, ierror)
    call expect(done == 2 .and. all(indices(:2) == [1, 100]), 'the first and the last')
    call expect(statuses(MPI_TAG, 2) == 100, 'a status in an array')
    do i = 1, 100
      if (many(i) /= MPI_REQUEST_NULL) call MPI_Cancel(many(i), ierror)
    end do
    call MPI_Waitall(100, many, MPI_STATUSES_IGNORE, ierror)
    call MPI_Waitsome(100, many, done, indices, statuses, ierror)
    call expect(done == MPI_UNDEFINED, 'no request to be left')

    ! An optimiser that took the buffer for private would keep the 5 across the wait.
    call MPI_Irecv(scalar, 1, MPI_INTEGER, 0, 0, self, one, ierror)
    scalar = 5
    call MPI_Send(6, 1, MPI_INTEGER, 0, 0, self, ierror)
    call MPI_Wait(one, MPI_STATUS_IGNORE, ierror)
    call expect(scalar == 6, 'what arrived after the call')

    state = 41
    call MPI_Grequest_start(query, release, cancel, state, one, ierror)
    call MPI_Cancel(one, ierror)
    call MPI_Grequest_complete(one, ierror)
    call MPI_Wait(one, statuses(:, 1), ierror)
    call expect(statuses(MPI_TAG, 1) == 42 .and. state == -42, 'a generalized request')
  end subroutine

  subroutine sentinels()
    integer :: total, absolute, graph, from, to, unused, bytes
    integer(wide) :: address(1)
    logical :: weighted
    total = rank
    call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, world, ierror)
    call expect(total == ranks * (ranks - 1) / 2, 'a sum in place')
    total = rank + 7
    call MPI_Get_address(total, address(1), ierror)
    call MPI_Type_create_hindexed(1, [1], address, MPI_INTEGER, absolute, ierror)
    call MPI_Type_commit(absolute, ierror)
    call MPI_Bcast(MPI_BOTTOM, 1, absolute, 0, world, ierror)
    call MPI_F_sync_reg(total)
    call expect(total == 7, 'an absolute address')
    call MPI_Dist_graph_create_adjacent(world, 1, [left], MPI_UNWEIGHTED, 1, [right], &
                                        MPI_UNWEIGHTED, MPI_INFO_NULL, .false., graph, ierror)
    call MPI_Dist_graph_neighbors_count(graph, from, to, weighted, ierror)
    call expect(.not. weighted, 'no weights')
    call MPI_Dist_graph_create(world, 0, [0], [0], [0], MPI_WEIGHTS_EMPTY, MPI_INFO_NULL, .false., &
                               graph, ierror)
    call MPI_Dist_graph_neighbors_count(graph, from, to, weighted, ierror)
    call expect(weighted, 'empty weights')
    call MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0, ierror)
    call MPI_Bsend(rank, 1, MPI_INTEGER, right, 3, world, ierror)
    call MPI_Recv(total, 1, MPI_INTEGER, left, 3, world, MPI_STATUS_IGNORE, ierror)
    unused = 9
    call MPI_Buffer_detach(unused, bytes, ierror)
    call expect(total == left .and. unused == 9, 'an automatic buffer')
    call expect(MPI_STATUS_IGNORE(MPI_TAG) /= 3, 'an ignored status to stay unwritten')
  end subroutine

  subroutine arrays_of_types()
    integer :: both, integers(3), types(3), values(ranks), got(1), ring, i
    integer(wide) :: addresses(2)
    call MPI_Type_create_struct(2, [1, 2], [0_wide, 8_wide], [MPI_REAL, MPI_INTEGER], both, ierror)
    types = -1
    call MPI_Type_get_contents(both, 3, 2, 3, integers, addresses, types, ierror)
    call expect(all(types == [MPI_REAL, MPI_INTEGER, -1]), 'the parts, and no more')
    values = rank
    call MPI_Alltoallw(MPI_IN_PLACE, [0], [0], [0], values, [(1, i=1, ranks)], &
                       [(4 * i, i=0, ranks - 1)], [(MPI_INTEGER, i=1, ranks)], world, ierror)
    call expect(all(values == [(i, i=0, ranks - 1)]), 'a type for each rank')
    call MPI_Dist_graph_create_adjacent(world, 1, [left], MPI_UNWEIGHTED, 1, [right], &
                                        MPI_UNWEIGHTED, MPI_INFO_NULL, .false., ring, ierror)
    call MPI_Neighbor_alltoallw(rank, [1], [0_wide], [MPI_INTEGER], got, [1], [0_wide], &
                                [MPI_INTEGER], ring, ierror)
    call expect(got(1) == left, 'a type for each neighbour')
  end subroutine

  subroutine operations()
    integer :: op, digits
    logical :: commutes
    call MPI_Op_create(concatenate, .false., op, ierror)
    call MPI_Op_commutative(op, commutes, ierror)
    digits = 2
    call MPI_Reduce_local(1, digits, 1, MPI_INTEGER, op, ierror)
    call expect(digits == 12 .and. .not. commutes, 'the operands in order')
    call MPI_Scan(1, digits, 1, MPI_INTEGER, op, world, ierror)
    call expect(modulo(digits, 9) == rank + 1, 'a scan')
  end subroutine

  subroutine error_handlers()
    integer :: handler, comm, win, file, cell
    call MPI_Comm_dup(world, comm, ierror)
    call MPI_Comm_create_errhandler(note_error, handler, ierror)
    call MPI_Comm_set_errhandler(comm, handler, ierror)
    call MPI_Send(0, 1, MPI_INTEGER, ranks, 0, comm, ierror)
    call expect(all([ierror, seen_code] == MPI_ERR_RANK) .and. seen_handle == comm, 'a bad rank')
    call MPI_Comm_set_attr(comm, 12345, 0_wide, ierror)
    call expect(all([ierror, seen_code] == MPI_ERR_KEYVAL), 'a bad key')
    call MPI_Win_create(cell, 4_wide, 4, MPI_INFO_NULL, world, win, ierror)
    call MPI_Win_create_errhandler(note_error, handler, ierror)
    call MPI_Win_set_errhandler(win, handler, ierror)
    call MPI_Win_unlock(0, win, ierror)
    call expect(seen_code == MPI_ERR_RMA_SYNC .and. seen_handle == win, 'no epoch')
    call MPI_Win_free(win, ierror)
    call MPI_File_create_errhandler(note_error, handler, ierror)
    call MPI_File_set_errhandler(MPI_FILE_NULL, handler, ierror)
    call MPI_File_open(self, 'no/such/file   ', MPI_MODE_RDONLY, MPI_INFO_NULL, file, ierror)
    call expect(seen_code == MPI_ERR_NO_SUCH_FILE .and. seen_handle == MPI_FILE_NULL, 'no file')
  end subroutine

  subroutine attributes()
    integer(wide), parameter :: large = 2_wide**40
    integer :: key, copy, win, cells(3)
    integer(wide) :: value, address
    logical :: found
    call MPI_Comm_get_attr(world, MPI_TAG_UB, value, found, ierror)
    call expect(found .and. value == huge(0), 'the value of a predefined attribute')
    call MPI_Comm_create_keyval(add_state, count_deletion, key, 2_wide, ierror)
    call MPI_Comm_set_attr(self, key, large, ierror)
    call MPI_Comm_dup(self, copy, ierror)
    call MPI_Comm_get_attr(copy, key, value, found, ierror)
    call expect(found .and. value == large + 2 .and. seen_handle == self, 'a copy')
    value = copy
    call MPI_Comm_free(copy, ierror)
    call expect(deletions == 1 .and. seen_handle == value, 'a deletion')
    call MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, key, 0_wide, ierror)
    call MPI_Type_set_attr(MPI_REAL, key, large, ierror)
    call MPI_Type_dup(MPI_REAL, copy, ierror)
    call MPI_Type_get_attr(copy, key, value, found, ierror)
    call expect(.not. found, 'no copy')
    call MPI_Win_create(cells, 12_wide, 4, MPI_INFO_NULL, world, win, ierror)
    call MPI_Get_address(cells, address, ierror)
    call MPI_Win_get_attr(win, MPI_WIN_BASE, value, found, ierror)
    call expect(value == address, 'a base')
    call MPI_Win_get_attr(win, MPI_WIN_SIZE, value, found, ierror)
    call expect(value == 12, 'a size')
    call MPI_Win_free(win, ierror)
  end subroutine

  subroutine representations()
    integer, parameter :: mode = MPI_MODE_CREATE + MPI_MODE_RDWR + MPI_MODE_DELETE_ON_CLOSE
    character(200) :: path
    integer :: file, values(2)
    call get_command_argument(2, path)
    call MPI_Register_datarep('shifted ', MPI_CONVERSION_FN_NULL, write_shifted, extent_in_file, &
                              100_wide, ierror)
    call MPI_File_open(world, path, mode, MPI_INFO_NULL, file, ierror)
    call MPI_File_set_view(file, 8_MPI_OFFSET_KIND * rank, MPI_INTEGER, MPI_INTEGER, 'shifted', &
                           MPI_INFO_NULL, ierror)
    call MPI_File_write(file, [rank, 5], 2, MPI_INTEGER, MPI_STATUS_IGNORE, ierror)
    call MPI_File_read_at(file, 0_MPI_OFFSET_KIND, values, 2, MPI_INTEGER, MPI_STATUS_IGNORE, ierror)
    call expect(all(values == [rank + 100, 105]), 'a conversion one way only')
    call MPI_File_close(file, ierror)
  end subroutine

  subroutine allocation()
    type(c_ptr) :: pointer
    integer(wide) :: address, bytes
    integer, pointer :: cells(:)
    integer :: win, unit
    call MPI_Alloc_mem(8_wide, MPI_INFO_NULL, pointer, ierror)
    call c_f_pointer(pointer, cells, [2])
    cells = 1
    call MPI_Free_mem(cells, ierror)
    call MPI_Win_allocate_shared(8_wide, 4, MPI_INFO_NULL, self, pointer, win, ierror)
    call MPI_Win_shared_query(win, 0, bytes, unit, address, ierror)
    call expect(address == transfer(pointer, address) .and. bytes == 8, 'one address in two forms')
    call MPI_Win_free(win, ierror)
  end subroutine

  subroutine kinds()
    real(16), parameter :: small = 2.0_16**(-100)
    real(16) :: quad(2, 2)
    complex(16) :: turned
    real(selected_real_kind(18)) :: extended
    integer(16) :: long
    integer :: bytes, datatype
    quad = merge(1.0_16, small, rank == 0)
    call MPI_Sizeof(quad, bytes, ierror)
    call MPI_Type_match_size(MPI_TYPECLASS_REAL, bytes, datatype, ierror)
    call MPI_Allreduce(MPI_IN_PLACE, quad, 4, datatype, MPI_SUM, world, ierror)
    call expect(all(abs(quad - 1 - (ranks - 1) * small) < small / 8), 'a sum with 113 bits')
    call MPI_Allreduce(1 + rank * small, quad, 1, MPI_REAL16, MPI_MAX, world, ierror)
    call expect(quad(1, 1) > 1 + (ranks - 1.5) * small, 'a maximum')
    call MPI_Type_create_f90_complex(30, MPI_UNDEFINED, datatype, ierror)
    call MPI_Allreduce((0.0_16, 2.0_16), turned, 1, datatype, MPI_PROD, world, ierror)
    call expect(abs(turned - (0.0_16, 2.0_16)**ranks) < small, 'a complex product')
    call MPI_Type_create_f90_real(18, MPI_UNDEFINED, datatype, ierror)
    extended = -rank
    call MPI_Allreduce(MPI_IN_PLACE, extended, 1, datatype, MPI_MIN, world, ierror)
    call expect(nint(extended) == 1 - ranks, 'an extended minimum')
    call MPI_Type_create_f90_integer(30, datatype, ierror)
    call MPI_Allreduce(2_16**100, long, 1, datatype, MPI_SUM, world, ierror)
    call expect(long == ranks * 2_16**100, 'a sum of long integers')
  end subroutine

  subroutine removed_calls()
    integer :: made(3), bounds(3), handler
    call MPI_Type_hvector(2, 1, 12, MPI_INTEGER, made(1), ierror)
    call MPI_Type_hindexed(1, [1], [-8], made(1), made(2), ierror)
    call MPI_Type_struct(2, [1, 1], [0, 16], [made(2), MPI_REAL], made(3), ierror)
    call MPI_Type_lb(made(3), bounds(1), ierror)
    call MPI_Type_ub(made(3), bounds(2), ierror)
    call MPI_Type_extent(made(3), bounds(3), ierror)
    call expect(all(bounds == [-8, 20, 28]), 'bounds')
    call MPI_Errhandler_create(note_error, made(1), ierror)
    call MPI_Errhandler_set(self, made(1), ierror)
    call MPI_Errhandler_get(self, handler, ierror)
    call MPI_Type_contiguous(huge(0), MPI_REAL, made(2), ierror)
    call MPI_Type_extent(made(2), bounds(3), ierror)
    call expect(handler == made(1) .and. seen_code == MPI_ERR_VALUE_TOO_LARGE, 'too wide an extent')
  end subroutine

end program
