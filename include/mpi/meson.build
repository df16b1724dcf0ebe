# Made as the build is configured, so that no target and no linter has to wait for it.
configure_file(
  input: ['mpi.h.in', binding_sources],
  output: 'mpi.h',
  command: [generate_bindings, '@INPUT0@'],
  capture: true,
  install_dir: get_option('includedir') / 'isomer',
)
