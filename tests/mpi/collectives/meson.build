rank_suites += {
  'mpi_schedules': {
    'face': 'mpi',
    'sources': files(
      'large_forms_test.cpp',
      'movement_forms_test.cpp',
      'reduction_forms_test.cpp',
      'schedule_test.cpp',
      'two_groups_test.cpp',
    ),
    'ranks': [1, 2, 3, 6],
    'any_size': true,
    'threads': true,
    'forced': [
      'broadcast=scatter-allgather,reduce=rabenseifner,allreduce=rabenseifner,allgather=ring,alltoall=by-node,gather=binomial,scatter=binomial',
      'broadcast=pipelined-trees,reduce=pipelined-trees,allreduce=ring,allgather=bruck,alltoall=bruck,scan=recursive-halving',
    ],
  },
}
