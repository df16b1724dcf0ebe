patterns_benchmark = executable(
  'patterns',
  ['collectives.c', 'files.c', 'main.c', 'messages.c', 'openshmem.c', 'placement.c', 'windows.c'],
  dependencies: [bench_dep, openshmem_dep],
)
