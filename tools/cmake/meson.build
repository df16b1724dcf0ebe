# What find_package(OpenSHMEM) reads. MPI needs none, since CMake's own FindMPI asks the wrappers.
cmake_folder = get_option('libdir') / 'cmake/OpenSHMEM'
install_data('OpenSHMEMConfigVersion.cmake', install_dir: cmake_folder)
configure_file(
  input: 'OpenSHMEMConfig.cmake.in',
  output: 'OpenSHMEMConfig.cmake',
  configuration: {
    'package': get_option('prefix') / cmake_folder,
    'headers': get_option('prefix') / header_folder,
    'libraries': get_option('prefix') / get_option('libdir'),
    'programs': get_option('prefix') / get_option('bindir'),
  },
  install_dir: cmake_folder,
)
