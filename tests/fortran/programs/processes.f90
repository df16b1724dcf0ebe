! Sessions, spawning and ports, through mpi_f08 and through `use mpi`. Every string is padded.
! A spawning scenario is played by the parents and by their children.
module process_facts
  use checks
  implicit none
  character(500) :: own_path

contains

  logical function has_arguments(expected)
    character(*), intent(in) :: expected(:)
    character(100) :: argument
    integer :: i, length
    has_arguments = command_argument_count() == size(expected)
    do i = 1, size(expected)
      call get_command_argument(i, argument, length)
      if (argument /= expected(i) .or. length /= len_trim(expected(i))) has_arguments = .false.
    end do
  end function

  logical function is_padded(text)
    character(*), intent(in) :: text
    is_padded = text /= ' ' .and. scan(text, '?' // achar(0)) == 0
  end function

end module

module with_f08
  use mpi_f08
  use process_facts
  implicit none
  private
  public :: sessions_f08, spawn_f08, spawn_multiple_f08, ports_f08

contains

  subroutine sessions_f08()
    type(MPI_Session) :: session
    type(MPI_Info) :: info
    type(MPI_Group) :: group
    type(MPI_Comm) :: comm
    character(MPI_MAX_PSET_NAME_LEN) :: name, whole_job
    character(12) :: text
    integer :: sets, n, length, asked, members, total, ierror
    logical :: found
    call MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, session)
    call MPI_Session_get_num_psets(session, MPI_INFO_NULL, sets)
    whole_job = ' '
    do n = 0, sets - 1
      name = repeat('?', len(name))
      asked = 0
      call MPI_Session_get_nth_pset(session, MPI_INFO_NULL, n, asked, name)
      call expect(verify(name, '?') == 0, 'no room to give only the length')
      length = asked
      call MPI_Session_get_nth_pset(session, MPI_INFO_NULL, n, length, name)
      call expect(is_padded(name) .and. length == len_trim(name), 'a length without a terminator')
      call expect(length == asked, 'the same length twice')
      if (name == 'mpi://WORLD') whole_job = name
    end do
    call MPI_Session_get_nth_pset(session, MPI_INFO_NULL, sets, length, name, ierror)
    call expect(ierror == MPI_ERR_ARG, 'no set after the last')

    call MPI_Session_get_pset_info(session, whole_job, info)
    call MPI_Info_get(info, 'mpi_size', len(text), text, found)
    call MPI_Info_free(info)
    read (text, *) members
    call MPI_Group_from_session_pset(session, whole_job, group)
    call MPI_Group_rank(group, n)
    ! The tags match, however they are padded.
    call MPI_Comm_create_from_group(group, 'tag' // repeat(' ', n), MPI_INFO_NULL, &
                                    MPI_ERRORS_ARE_FATAL, comm)
    call MPI_Allreduce(1, total, 1, MPI_INTEGER, MPI_SUM, comm)
    call expect(found .and. total == members, 'a communicator of the whole set')
    call MPI_Comm_free(comm)
    call MPI_Group_free(group)
    call MPI_Session_finalize(session)
    call expect(session == MPI_SESSION_NULL, 'a null session')
  end subroutine

  subroutine spawn_f08()
    character(40) :: arguments(4)
    type(MPI_Comm) :: inter
    integer :: codes(3), ierror, word
    arguments = [character(40) :: scenario, 'two words', ' ', 'after the end']
    call MPI_Comm_get_parent(inter)
    if (inter /= MPI_COMM_NULL) then
      call expect(has_arguments(arguments(:2)) .and. ranks == 2, 'arguments up to the blank one')
      call MPI_Bcast(word, 1, MPI_INTEGER, 0, inter)
      call expect(word == 42, 'a word from the parents')
    else
      call MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN)
      codes = -1
      call MPI_Comm_spawn('./no-such-program  ', MPI_ARGV_NULL, 2, MPI_INFO_NULL, 0, &
                          MPI_COMM_WORLD, inter, codes, ierror)
      call expect(ierror == MPI_ERR_SPAWN .and. inter == MPI_COMM_NULL, 'a refusal')
      if (rank == 0) call expect(all(codes == [MPI_ERR_SPAWN, MPI_ERR_SPAWN, -1]), 'two bad codes')
      arguments(2) = '  two words'
      if (rank /= ranks - 1) arguments = 'only the root''s count'
      call MPI_Comm_spawn(own_path, arguments, 2, MPI_INFO_NULL, ranks - 1, MPI_COMM_WORLD, inter, &
                          codes)
      call expect(all(codes == [MPI_SUCCESS, MPI_SUCCESS, -1]), 'two good codes')
      word = 42
      call MPI_Bcast(word, 1, MPI_INTEGER, merge(MPI_ROOT, MPI_PROC_NULL, rank == 0), inter)
    end if
    call MPI_Comm_disconnect(inter)
    call expect(inter == MPI_COMM_NULL, 'a null communicator')
  end subroutine

  subroutine spawn_multiple_f08()
    character(40) :: arguments(2, 4)
    type(MPI_Comm) :: inter
    type(MPI_Info) :: infos(2)
    integer(MPI_ADDRESS_KIND) :: application
    integer :: codes(4)
    logical :: found
    arguments(1, :) = [character(40) :: scenario, ' ', ' ', ' ']
    arguments(2, :) = [character(40) :: scenario, 'second', 'program', ' ']
    call MPI_Comm_get_parent(inter)
    if (inter /= MPI_COMM_NULL) then
      call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, application, found)
      call expect(found .and. application == min(rank, 1) .and. ranks == 3, 'two programs')
      if (rank == 0) call expect(has_arguments(arguments(1, :1)), 'the first row')
      if (rank /= 0) call expect(has_arguments(arguments(2, :3)), 'the second row')
      inquire (file='proc/self', exist=found)
      if (rank /= 0) call expect(found, 'the folder that its hint names')
    else
      infos(1) = MPI_INFO_NULL
      call MPI_Info_create(infos(2))
      call MPI_Info_set(infos(2), 'wdir', '/  ')
      codes = -1
      call MPI_Comm_spawn_multiple(2, [own_path, own_path], arguments, [1, 2], infos, 0, &
                                   MPI_COMM_WORLD, inter, codes)
      call MPI_Info_free(infos(2))
      call expect(all(codes(:3) == MPI_SUCCESS) .and. codes(4) == -1, 'three good codes')
    end if
    call MPI_Comm_disconnect(inter)
  end subroutine

  ! Rank 0 is the server, and the others are one client.
  subroutine ports_f08()
    character(MPI_MAX_PORT_NAME) :: port, opened
    type(MPI_Comm) :: side, inter
    integer :: others, ierror
    call MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN)
    call MPI_Comm_split(MPI_COMM_WORLD, min(rank, 1), 0, side)
    port = repeat('?', len(port))
    opened = port
    if (rank == 0) then
      call MPI_Open_port(MPI_INFO_NULL, opened)
      call MPI_Publish_name('ocean    ', MPI_INFO_NULL, opened)
    end if
    call MPI_Bcast(opened, len(opened), MPI_CHARACTER, 0, MPI_COMM_WORLD)
    call MPI_Lookup_name('ocean ', MPI_INFO_NULL, port)
    call expect(is_padded(port) .and. port == opened, 'the published port')
    if (rank == 0) call MPI_Comm_accept(port, MPI_INFO_NULL, 0, side, inter)
    if (rank /= 0) call MPI_Comm_connect(trim(port), MPI_INFO_NULL, 0, side, inter)
    call MPI_Comm_remote_size(inter, others)
    call expect(others == merge(ranks - 1, 1, rank == 0), 'the other side')
    call MPI_Comm_disconnect(inter)
    call MPI_Comm_free(side)
    if (rank /= 0) return
    call MPI_Unpublish_name('ocean', MPI_INFO_NULL, port)
    call MPI_Lookup_name('ocean', MPI_INFO_NULL, opened, ierror)
    call expect(ierror == MPI_ERR_NAME, 'a name that is gone')
    call MPI_Close_port(port, ierror)
    call expect(ierror == MPI_SUCCESS, 'the port to close')
  end subroutine

end module

program processes
  use mpi
  use process_facts
  use with_f08
  implicit none
  integer :: parents, ierror
  call get_command_argument(0, own_path)
  call get_command_argument(1, scenario)
  ! Sessions need no MPI_Init.
  if (scenario == 'sessions_f08') call sessions_f08()
  if (scenario == 'sessions') call sessions()
  call start()
  call MPI_Comm_get_parent(parents, ierror)
  select case (scenario)
  case ('spawn_f08'); call spawn_f08()
  case ('spawn_multiple_f08'); call spawn_multiple_f08()
  case ('ports_f08'); call ports_f08()
  case ('spawn_and_connect'); call spawn_and_connect()
  case ('spawn_multiple'); call spawn_multiple()
  case (' '); call child_without_arguments()
  end select
  if (parents /= MPI_COMM_NULL) rank = -1  ! only the first parent says that all have passed
  call finish()

contains

  subroutine sessions()
    character(20) :: name
    integer :: session, group, comm, length, members, total
    call MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, session, ierror)
    name = repeat('?', len(name))
    length = 4
    call MPI_Session_get_nth_pset(session, MPI_INFO_NULL, 0, length, name, ierror)
    call expect(name == 'mpi:' .and. length == 11, 'a cut name and its whole length')
    call MPI_Session_get_nth_pset(session, MPI_INFO_NULL, 0, length, name, ierror)
    call expect(name == 'mpi://WORLD', 'the whole name')
    call MPI_Group_from_session_pset(session, name, group, ierror)
    call MPI_Group_size(group, members, ierror)
    call MPI_Comm_create_from_group(group, 'tag ', MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, comm, &
                                    ierror)
    call MPI_Allreduce(1, total, 1, MPI_INTEGER, MPI_SUM, comm, ierror)
    call expect(total == members, 'a communicator of the whole set')
    call MPI_Comm_free(comm, ierror)
    call MPI_Group_free(group, ierror)
    call MPI_Session_finalize(session, ierror)
    call expect(session == MPI_SESSION_NULL .and. ierror == MPI_SUCCESS, 'a null session')
  end subroutine

  ! The child leaves, and comes back by the name that its argument gives.
  subroutine spawn_and_connect()
    character(MPI_MAX_PORT_NAME) :: port
    character(40) :: service
    integer :: inter, codes(1), others
    port = repeat('?', len(port))
    if (parents /= MPI_COMM_NULL) then
      inter = parents
      call MPI_Comm_disconnect(inter, ierror)
      call get_command_argument(2, service)
      call MPI_Lookup_name(service, MPI_INFO_NULL, port, ierror)
      call expect(is_padded(port), 'a padded port')
      call MPI_Comm_connect(port, MPI_INFO_NULL, 0, MPI_COMM_WORLD, inter, ierror)
    else
      service = 'deep sea'
      if (rank == 0) call MPI_Open_port(MPI_INFO_NULL, port, ierror)
      if (rank == 0) call MPI_Publish_name(service, MPI_INFO_NULL, port, ierror)
      codes = -1
      call MPI_Comm_spawn(own_path, [character(40) :: scenario, service, ' '], 1, MPI_INFO_NULL, &
                          0, MPI_COMM_WORLD, inter, codes, ierror)
      call MPI_Comm_disconnect(inter, ierror)
      call MPI_Comm_accept(port, MPI_INFO_NULL, 0, MPI_COMM_WORLD, inter, ierror)
      call MPI_Comm_remote_size(inter, others, ierror)
      call expect(codes(1) == MPI_SUCCESS .and. others == 1, 'the child')
      if (rank == 0) call MPI_Unpublish_name(service, MPI_INFO_NULL, port, ierror)
      if (rank == 0) call MPI_Close_port(port, ierror)
    end if
    call MPI_Comm_disconnect(inter, ierror)
  end subroutine

  subroutine spawn_multiple()
    integer :: inter, counts(2)
    call MPI_Comm_spawn_multiple(2, [own_path, own_path], MPI_ARGVS_NULL, [1, 1], &
                                 [MPI_INFO_NULL, MPI_INFO_NULL], ranks - 1, MPI_COMM_WORLD, inter, &
                                 MPI_ERRCODES_IGNORE, ierror)
    counts = -1
    call MPI_Allgather(rank, 0, MPI_INTEGER, counts, 1, MPI_INTEGER, inter, ierror)
    call expect(all(counts == 0), 'two children without arguments')
    call MPI_Comm_disconnect(inter, ierror)
  end subroutine

  subroutine child_without_arguments()
    integer :: inter, nothing(1)
    inter = parents
    call MPI_Allgather(command_argument_count(), 1, MPI_INTEGER, nothing, 0, MPI_INTEGER, inter, &
                       ierror)
    call MPI_Comm_disconnect(inter, ierror)
    call expect(ranks == 2, 'a sibling')
  end subroutine

end program
