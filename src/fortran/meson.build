fortran_targets = []
has_fortran = add_languages('fortran', native: false, required: get_option('fortran'))
if has_fortran and meson.get_compiler('fortran').get_id() != 'gcc'
  assert(not get_option('fortran').enabled(), 'The Fortran bindings are for gfortran')
  has_fortran = false
endif
if not has_fortran
  warning('Without gfortran, there will be no Fortran bindings')
  subdir_done()
endif

generated = {}
foreach name : [
  'f08_procedures.cpp',
  'integer_procedures.cpp',
  'isomer_mpi_types.f90',
  'mpi.f90',
  'mpi_f08.f90',
  'mpif.h',
]
  generated += {
    name: custom_target(
      input: 'templates' / name + '.in',
      output: name,
      command: [generate_bindings, '@INPUT@'],
      depend_files: binding_sources,
      capture: true,
      install: name == 'mpif.h',
      install_dir: header_folder,
    ),
  }
endforeach

# Meson cannot install the module files of a library, so they are compiled by a rule of our own.
# A module file holds all that it took from another.
gfortran = meson.get_compiler('fortran').cmd_array()
gfortran_flags = ['-O2', '-Wall'] + (get_option('werror') ? ['-Werror'] : [])
fortran_modules = []
module_objects = []
foreach name : ['isomer_mpi_types', 'mpi', 'mpi_f08']
  is_public = name != 'isomer_mpi_types'
  module = custom_target(
    input: generated[name + '.f90'],
    output: [name + '.mod', name + '.o'],
    command: [
      [gfortran, gfortran_flags, '-fPIC', '-ffree-line-length-none'],
      ['-J@OUTDIR@', '-c', '@INPUT@', '-o', '@OUTPUT1@'],
    ],
    depends: is_public ? fortran_modules[0] : [],
    install: is_public,
    install_dir: [header_folder, false],
  )
  fortran_modules += module
  module_objects += module[1]
endforeach

foreach name : ['mpif.h', 'mpi.mod', 'mpi_f08.mod']
  install_symlink(name, pointing_to: 'isomer' / name, install_dir: get_option('includedir'))
endforeach

# They are compiled for other MPIs' ABIs too.
procedures_by_hand = files(
  'attribute_procedures.cpp',
  'callback_procedures.cpp',
  'flush_file.f90',
  'removed_procedures.cpp',
  'runtime.cpp',
  'string_procedures.cpp',
)

fortran_exports = meson.current_source_dir() / 'libmpifort_abi.map'
libmpifort_abi = shared_library(
  'mpifort_abi',
  generated['f08_procedures.cpp'],
  generated['integer_procedures.cpp'],
  procedures_by_hand,
  'sections.cpp',
  'sentinels.cpp',
  module_objects,
  dependencies: [mpi_dep, core_dep],
  link_args: [never_unloaded, '-Wl,--version-script=' + fortran_exports],
  link_depends: fortran_exports,
  soversion: 1,
  install: true,
  install_rpath: '$ORIGIN',
)
install_symlink(
  'libmpifort.so',
  pointing_to: 'libmpifort_abi.so',
  install_dir: get_option('libdir'),
)
fortran_targets = [libmpifort_abi, generated['mpif.h']]
