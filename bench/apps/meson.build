# An application whose library is missing is left out, and its test skips.
lapack_deps = [dependency('lapack', required: false), dependency('blas', required: false)]
fftw_dep = dependency('fftw3', required: false, include_type: 'system')

openshmem_dep = declare_dependency(compile_args: '-DBENCH_OPENSHMEM', dependencies: isomer_dep)
handover_dep = declare_dependency(
  link_with: static_library('handover', 'handover.c', dependencies: bench_dep),
)

applications = []
foreach source, libraries : {
  'cholesky.c': [handover_dep] + lapack_deps,
  'fft.c': [fftw_dep],
  'hash_table.c': [openshmem_dep],
  'jacobi.cpp': [],
  'lattice.c': [],
  'pipeline.c': [handover_dep],
  'sparse_exchange.c': [],
  'tree_reduction.c': [handover_dep],
  'tree_search.c': [openshmem_dep],
}
  has_libraries = true
  foreach library : libraries
    has_libraries = has_libraries and library.found()
  endforeach
  if has_libraries
    applications += executable(source.split('.')[0], source, dependencies: [libraries, bench_dep])
  endif
endforeach
