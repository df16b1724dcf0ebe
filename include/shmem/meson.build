# These include each other as neighbours, so no program's header can take the place of one.
shmem_folder = 'isomer/shmem'
install_headers(
  'atomics.h',
  'collectives.h',
  'constants.h',
  'declare.h',
  'deprecated.h',
  'generics.h',
  'overloads.h',
  'pshmem.h',
  'setup.h',
  'shmem.h',
  'shmemx.h',
  'std_complex.h',
  'synchronization.h',
  'teams.h',
  'transfers.h',
  'types.h',
  install_dir: header_folder / shmem_folder,
)
configure_file(
  input: 'version.h.in',
  output: 'version.h',
  configuration: version_fields,
  install_dir: header_folder / shmem_folder,
)

# A symbolic link would not do: the compiler looks for neighbours beside the link.
foreach place, way : {
  'wrappers': {'from': header_folder, 'to': shmem_folder},
  'prefix': {'from': get_option('includedir'), 'to': 'isomer' / shmem_folder},
}
  foreach name : ['pshmem.h', 'shmem.h', 'shmemx.h']
    forwarder = configure_file(
      input: 'forward.h.in',
      output: '@0@_for_@1@'.format(name, place),
      configuration: {'target': way['to'] / name},
    )
    install_data(forwarder, rename: name, install_dir: way['from'])
    install_headers('mpp' / name, install_dir: way['from'] / 'mpp')
  endforeach
endforeach
