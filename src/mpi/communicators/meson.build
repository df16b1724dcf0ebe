mpi_sources += files(
  'agreement.cpp',
  'calls.cpp',
  'communicator.cpp',
  'creation.cpp',
  'creation_calls.cpp',
  'from_group_calls.cpp',
  'inter_calls.cpp',
  'joining.cpp',
  'register.cpp',
  'split_type.cpp',
)
