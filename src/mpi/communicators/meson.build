mpi_sources += files(
  'agreement.cpp',
  'calls.cpp',
  'communicator.cpp',
  'context.cpp',
  'creation.cpp',
  'creation_calls.cpp',
  'from_group_calls.cpp',
  'inter_calls.cpp',
  'joining.cpp',
  'known_hints.cpp',
  'register.cpp',
  'split_type.cpp',
)
