configure_file(
  output: 'configured_folders.hpp',
  configuration: {
    'ISOMER_CONFIGURED_ETC': '"@0@"'.format(get_option('prefix') / get_option('sysconfdir')),
    'ISOMER_CONFIGURED_LIB': '"@0@"'.format(get_option('prefix') / get_option('libdir')),
  },
)

model_sources = files('algorithms.cpp', 'choice.cpp', 'file.cpp', 'tuning.cpp')
core_sources += model_sources

model_costs = files('costs.cpp')  # no job needs them
