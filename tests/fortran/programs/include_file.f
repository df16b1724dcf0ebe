! mpif.h, in a program that is valid in fixed and in free form.
      program include_file
      use checks
      implicit none
      include 'mpif.h'
      integer ierror, status(MPI_STATUS_SIZE), all, n, key
      integer(MPI_ADDRESS_KIND) far
      character(MPI_MAX_OBJECT_NAME) name
      double precision began
      logical found
      call start()
      began = MPI_Wtime()
      n = rank
      all = MPI_COMM_WORLD
      call MPI_Bcast(n, 1, MPI_INTEGER, ranks - 1, all, ierror)
      call expect(n .eq. ranks - 1, 'the root''s value')
      call MPI_Send(n, 1, MPI_INTEGER, right, 7, all, ierror)
      call MPI_Probe(MPI_ANY_SOURCE, 7, all, status, ierror)
      call expect(status(MPI_SOURCE) .eq. left, 'a source')
      call PMPI_Recv(n, 1, MPI_INTEGER, left, 7, all, status, ierror)
      call MPI_Comm_get_name(all, name, n, ierror)
      call expect(name .eq. 'MPI_COMM_WORLD' .and. n .eq. 14, 'a name')
      call MPI_Keyval_create(MPI_DUP_FN,MPI_NULL_DELETE_FN,key,0,ierror)
      call MPI_Attr_put(all, key, -5, ierror)
      call MPI_Comm_get_attr(all, key, far, found, ierror)
      call expect(found .and. far .eq. -5, 'a widened attribute')
      call expect(MPI_Aint_diff(far, far + 3) .eq. -3, 'a difference')
      call expect(PMPI_Wtime() .ge. began, 'time to go on')
      call finish()
      end
