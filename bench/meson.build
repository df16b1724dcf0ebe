# Plain MPI programs: `mpicc -O2 harness.c NAME.c -lm` builds one against any other library.
bench_harness = static_library(
  'bench_harness',
  'harness.c',
  include_directories: public_includes,
)
bench_dep = declare_dependency(
  link_with: bench_harness,
  include_directories: include_directories('.'),
  dependencies: [mpi_dep, threads_dep, meson.get_compiler('c').find_library('m')],
)

benchmarks = {}
foreach name : ['handoff', 'independence', 'messages', 'network', 'traffic', 'window_threads', 'windows']
  benchmarks += {name: executable(name, name + '.c', dependencies: bench_dep)}
endforeach

# This one uses OpenSHMEM as well.
scale_benchmark = executable('scale', 'scale.c', dependencies: bench_dep, link_with: libisomer)

subdir('apps')
subdir('patterns')
