foreign_exports = meson.current_source_dir() / 'exports.map'
foreign_targets = []

# Each saves a translated receive a few instructions: those that push its seventh argument, and
# those that gather its status in a vector.
short_wrappers = cpp.get_supported_arguments('-maccumulate-outgoing-args', '-fno-tree-slp-vectorize')

foreach abi : ['mpich', 'openmpi']
  subdir(abi)
  generated = {}
  foreach name : ['calls.cpp', 'procedures.cpp']
    generated += {
      name: custom_target(
        input: 'templates' / name + '.in',
        output: abi + '_' + name,
        command: [generate_bindings, '@INPUT@', abi],
        depend_files: binding_sources,
        capture: true,
      ),
    }
  endforeach
  in_this_dialect = {
    'cpp_args': ['-DISOMER_DIALECT="foreign_abi/dialect.hpp"', short_wrappers],
    'include_directories': include_directories(abi),
    'dependencies': [mpi_dep, core_dep],
    'link_args': [never_unloaded, '-Wl,--version-script=' + foreign_exports],
    'link_depends': foreign_exports,
    'override_options': in_units,
    'install': true,
    'install_rpath': '$ORIGIN',
  }

  c_library = shared_library(
    'isomer_abi_' + abi,
    generated['calls.cpp'],
    'adapters.cpp',
    'callback_calls.cpp',
    'conversion_calls.cpp',
    'removed_calls.cpp',
    'tool_calls.cpp',
    abi_c_sources,
    kwargs: in_this_dialect,
  )
  foreign_targets += c_library
  if has_fortran
    foreign_targets += shared_library(
      'isomer_abi_' + abi + '_fortran',
      generated['procedures.cpp'],
      'legacy_procedures.cpp',
      procedures_by_hand,
      abi_fortran_sources,
      link_with: c_library,
      kwargs: in_this_dialect,
    )
  endif
endforeach

subdir('loader')
