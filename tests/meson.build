# Each folder adds to these three; docs/developing.md describes them.
unit_test_sources = []
rank_suites = {}
job_programs = {}

library_deps = [isomer_dep, mpi_dep]

# Parsing GoogleTest takes longer than compiling most test files, so those of a folder share a unit.
quick_to_compile = ['optimization=0'] + in_units

subdir('support')

unit_test_folders = []
core_unit_test_folders = []
foreach folder : [
  'util',
  'platform',
  'settings',
  'progress',
  'job',
  'layout',
  'matching',
  'model',
  'symmetric_heap',
  'transport',
  'rma',
  'collectives',
  'polling',
  'mpi_device',
  'shmem',
  'mpi',
  'process',
  'shared_malloc',
  'checks',
  'strict',
  'directory',
  'fortran',
  'foreign_abi',
  'models',
  'tools',
  'fuzz',
  'bench',
  'project',
]
  subdir(folder)
  if unit_test_sources.length() != 0
    unit_test_folders += static_library(
      folder + '_unit_tests',
      unit_test_sources,
      include_directories: {'model': isomer_tool_includes, 'tools': oshrun_includes}.get(folder, []),
      dependencies: [support_dep, library_deps, hwloc_dep],
      override_options: quick_to_compile,
    )
    if folder in ['platform', 'progress', 'layout', 'matching', 'polling']
      core_unit_test_folders += unit_test_folders[-1]
    endif
  endif
  unit_test_sources = []
endforeach

programs = []
foreach name, sources : job_programs
  programs += executable(
    name,
    sources,
    cpp_args: '-g1',  # for the lines in oshrun's reports
    include_directories: test_includes,
    dependencies: library_deps,
    override_options: quick_to_compile,
  )
endforeach

all_programs = programs
suite_programs = {}
foreach name, suite : rank_suites
  program = executable(
    name + '_test',
    face_mains[suite['face']],
    suite['sources'],
    cpp_args: '-DISOMER_TEST_THREADS=@0@'.format(suite.get('threads', false).to_int()),
    dependencies: [support_dep, library_deps],
    link_with: rank_support,
    link_depends: [oshrun, network_module],
    override_options: quick_to_compile,
  )
  suite_programs += {name: program}
  all_programs += program
endforeach

# No two tests run at once, since every job binds its ranks to the same first cores.
unit_tests = executable(
  'unit_tests',
  unit_main,
  link_whole: unit_test_folders,
  dependencies: [support_dep, library_deps],
  override_options: quick_to_compile,
  link_depends: [oshrun, network_module, lines_module, malloc_module, fortran_targets, foreign_targets, wrapper, isomer_tool, programs, applications, scale_benchmark] + manual_pages,
)
test(
  'unit_tests',
  unit_tests,
  depends: all_programs,
  suite: 'unit',
  is_parallel: false,
  timeout: 600,
)

# Those that start no program, for the builds under a sanitizer or an emulator.
executable(
  'core_unit_tests',
  unit_main,
  link_whole: core_unit_test_folders,
  dependencies: [support_dep, library_deps],
  override_options: quick_to_compile,
  build_by_default: false,
)

# For mpi/abi/coverage_test.cpp, since an old build folder also holds programs that are long gone.
program_names = []
foreach program : all_programs + [unit_tests]
  program_names += program.name()
endforeach
configure_file(output: 'programs.txt', command: ['echo', program_names], capture: true)

subdir('verbs')

foreach name, suite : rank_suites
  program = suite_programs[name]
  launches = []
  foreach env : suite.get('env', [{}])
    foreach ranks : suite['ranks']
      launches += {'ranks': ranks, 'nodes': 1, 'env': env}
    endforeach
  endforeach
  # With three ranks, one peer is on the same node and one is not.
  ranks = 3 in suite['ranks'] ? 3 : suite['ranks'][-1]
  foreach carrier : ranks > 1 ? suite.get('carriers', ['messages', 'rdma']) : []
    env = suite.get('env', [{}])[0] + {'ISOMER_NETWORK': carrier}
    launches += {'ranks': ranks, 'nodes': 2, 'env': env}
  endforeach
  if suite.get('scarce_lanes', false)
    launches += {'ranks': 4, 'nodes': 3, 'env': {'ISOMER_NETWORK': 'rdma', 'ISOMER_LANES': '1'}}
  endif
  # What a small machine hides: the paths of ranks that have their own cores, and many nodes.
  if suite.get('any_size', false)
    own_cores = {'ISOMER_OVERSUBSCRIBED': 'off'}
    launches += [
      {'ranks': 5, 'nodes': 1, 'env': own_cores + {'ISOMER_STREAMING_STORES': 'on'}},
      {'ranks': 12, 'nodes': 1, 'env': own_cores},
      {'ranks': 7, 'nodes': 5, 'env': {}},
      {'ranks': 7, 'nodes': 5, 'env': {'ISOMER_NETWORK': 'rdma'}, 'dealt': ':cyclic'},
    ]
  endif
  foreach algorithms : suite.get('forced', [])
    launches += {'ranks': 7, 'nodes': 5, 'env': {'ISOMER_COLLECTIVES': algorithms}}
  endforeach
  foreach policy : suite.get('every_policy', false) ? polling_policies : []
    foreach nodes : [1, 2]
      env = {'ISOMER_POLLING': policy}
      if nodes == 2
        env += {'ISOMER_NETWORK': 'rdma'}  # without which there are no lanes between nodes
      endif
      launches += {'ranks': policy == 'pair' ? 2 : ranks, 'nodes': nodes, 'env': env}
    endforeach
  endforeach
  # The checks raise no false alarm, and a right program is right however late its operations are.
  foreach mode : ['ISOMER_CHECK', 'ISOMER_STRICT']
    env = suite.get('env', [{}])[0] + {mode: 'on'}
    launches += {'ranks': ranks, 'nodes': ranks > 2 ? 2 : 1, 'env': env}
  endforeach

  foreach launch : launches
    label = [name, 'n=@0@'.format(launch['ranks'])]
    flags = ['-n', launch['ranks'].to_string()]
    if launch['nodes'] > 1
      nodes = launch['nodes'].to_string() + launch.get('dealt', '')
      label += 'nodes=' + nodes.replace(':', '-')
      flags += ['--simulate-nodes', nodes]
    endif
    foreach variable, value : launch['env']
      label += variable + '=' + value
    endforeach
    test(
      ' '.join(label),
      oshrun,
      args: [flags, program.full_path()],
      depends: [program, network_module],
      env: launch['env'] + {'ISOMER_MODEL': 'built-in'},  # not the tester's own
      suite: name,
      is_parallel: false,
      timeout: 300,
    )
  endforeach
endforeach
