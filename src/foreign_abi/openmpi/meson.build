# Made as the build is configured, so that no target and no linter has to wait for it.
configure_file(
  input: ['../templates/facts.hpp.in', binding_sources],
  output: 'facts.hpp',
  command: [generate_bindings, '@INPUT0@', 'openmpi'],
  capture: true,
)
abi_c_sources = files('symbols.cpp')
abi_fortran_sources = []
