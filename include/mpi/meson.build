# Made as the build is configured, so that no target and no linter has to wait for it.
mpi_declarations = configure_file(
  input: ['mpi.h.in', binding_sources],
  output: 'mpi_unversioned.h.in',
  command: [generate_bindings, '@INPUT0@'],
  capture: true,
)
configure_file(
  input: mpi_declarations,
  output: 'mpi.h',
  configuration: version_fields,
  install_dir: header_folder,
)
install_symlink('mpi.h', pointing_to: 'isomer/mpi.h', install_dir: get_option('includedir'))
