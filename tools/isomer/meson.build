measure_rounds = files('measure/rounds.cpp')  # tested on imagined rounds too
isomer_tool_includes = include_directories('.')

helper_folder = get_option('libexecdir') / 'isomer'
way_to_libraries = '$ORIGIN'
foreach _ : helper_folder.split('/')
  way_to_libraries = way_to_libraries / '..'
endforeach
if helper_folder.startswith('/')
  way_to_libraries = get_option('prefix')
endif

measuring_program = executable(
  'isomer-measure',
  measure_rounds,
  'measure/main.cpp',
  'measure/network_gauge.cpp',
  'measure/node_gauge.cpp',
  'measure/operations.cpp',
  dependencies: [isomer_dep, mpi_dep, hwloc_dep],
  link_depends: [oshrun, network_module],
  override_options: in_units,
  install: true,
  install_dir: helper_folder,
  install_rpath: ':'.join([way_to_libraries / get_option('libdir')] + outside_library_folders),
)

isomer_tool = executable(
  'isomer',
  'main.cpp',
  'model_command.cpp',
  'plot.cpp',
  'report.cpp',
  'survey.cpp',
  model_costs,
  model_sources,
  dependencies: tool_dep,
  link_depends: measuring_program,
  override_options: in_units,
  install: true,
)
