python = [find_program('python3'), '-B']

# The options in each page are those that the tool itself prints. Meson runs it, since in a
# cross-build only Meson knows how. Without an emulator, such a build has no pages for the tools.
manual_pages = []
page_folder = get_option('mandir') / 'man1'
foreach name, page : meson.can_run_host_binaries() ? {
  'isomer': {'tool': isomer_tool, 'aliases': [], 'helps': {'isomer': [], 'model': ['model']}},
  'oshcc': {'tool': wrapper, 'aliases': wrapper_aliases, 'helps': {'oshcc': []}},
  'oshrun': {'tool': oshrun, 'aliases': oshrun_aliases, 'helps': {'oshrun': []}},
} : {}
  helps = []
  foreach help, arguments : page['helps']
    helps += custom_target(
      output: help + '.help',
      command: [page['tool'], arguments, '--help'],
      capture: true,
    )
  endforeach
  manual_pages += custom_target(
    input: ['fill_page.py', name + '.1.in', helps],
    output: name + '.1',
    command: [python, '@INPUT0@', '@INPUT1@', '@OUTDIR@', meson.project_version()],
    depend_files: 'roff.py',
    capture: true,
    install: true,
    install_dir: page_folder,
  )
  foreach alias : page['aliases']
    install_symlink(alias + '.1', pointing_to: name + '.1', install_dir: page_folder)
  endforeach
endforeach

# OpenSHMEM's table of calls is its header, once the macros have been expanded.
shmem_declarations = custom_target(
  input: '../../include/shmem/shmemx.h',
  output: 'shmemx.i',
  depfile: 'shmemx.d',
  command: [
    [meson.get_compiler('c').cmd_array(), '-std=c99', '-E', '-P', '-C'],
    ['-I', meson.project_build_root() / 'include/shmem'],
    ['-MD', '-MF', '@DEPFILE@', '-MT', '@OUTPUT@'],
    ['-include', '@INPUT@', '-xc', '/dev/null', '-o', '@OUTPUT@'],
  ],
)
manual_pages += custom_target(
  input: ['call_pages.py', shmem_declarations],
  output: 'man3',
  command: [python, '@INPUT0@', '@OUTPUT@', '@INPUT1@', meson.project_version()],
  env: {'PYTHONPATH': meson.project_source_root() / 'bindings'},
  depend_files: binding_sources + files('mpi_pages.py', 'roff.py', 'shmem_pages.py', 'summaries.txt'),
  install: true,
  install_dir: get_option('mandir'),
)
