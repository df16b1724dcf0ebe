tool_includes = [include_directories('.'), source_includes]

# The tools have their own copy of these, so they run without loading the library.
tool_base = files(
  '../src/util/error.cpp',
  '../src/platform/replace_file.cpp',
  '../src/settings/values.cpp',
  '../src/util/standard_streams.cpp',
)
tool_support = static_library(
  'tool_support',
  tool_base,
  '../src/settings/settings.cpp',
  'installation.cpp',
  cpp_args: folder_macros,
  include_directories: tool_includes,
  dependencies: fmt_dep,
)
tool_dep = declare_dependency(
  link_with: tool_support,
  include_directories: tool_includes,
  dependencies: fmt_dep,
)

subdir('oshrun')
subdir('isomer')
subdir('wrapper')
subdir('manual')
subdir('cmake')

foreach name, package : {
  'isomer': {'libraries': ['-lisomer'], 'face': 'OpenSHMEM'},
  'isomer-mpi': {'libraries': ['-lmpi_abi'], 'face': 'MPI'},
  'isomer-mpifort': {'libraries': ['-lmpifort_abi', '-lmpi_abi'], 'face': 'MPI for Fortran'},
}
  import('pkgconfig').generate(
    name: name,
    description: package['face'] + ' from Isomer',
    subdirs: 'isomer',
    libraries: ['-L${libdir}', '-Wl,-rpath,${libdir}'] + package['libraries'],
  )
endforeach
