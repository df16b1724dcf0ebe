oshrun_diagnosis = files('deadlock.cpp', 'wait_report.cpp')  # tested on imagined jobs
oshrun_findings = files('report/findings.cpp', 'report/html.cpp', 'report/totals.cpp')

# From the command line to each rank's host and processors. These are fuzzed, and tested on imagined
# machines.
oshrun_planning = files(
  'environment.cpp',
  'hosts/host_list.cpp',
  'hosts/layout.cpp',
  'hosts/slurm.cpp',
  'options/command_line.cpp',
  'options/environment_options.cpp',
  'options/foreign_options.cpp',
  'options/lists.cpp',
  'options/output_options.cpp',
  'options/placement_options.cpp',
  'options/placement_values.cpp',
  'options/table.cpp',
  'options/text_file.cpp',
  'output_routes.cpp',
  'placement/binding.cpp',
  'placement/machine.cpp',
)
oshrun_includes = [include_directories('.'), tool_includes]

oshrun = executable(
  'oshrun',
  oshrun_planning,
  oshrun_diagnosis,
  oshrun_findings,
  'hang_watch.cpp',
  'hosts/hand_over.cpp',
  'hosts/host_launcher.cpp',
  'hosts/open_mpi_orders.cpp',
  'hosts/remote_rank.cpp',
  'hosts/srun_orders.cpp',
  'input.cpp',
  'jobs.cpp',
  'launch.cpp',
  'main.cpp',
  'other_mpis.cpp',
  'output.cpp',
  'parent.cpp',
  'pmix_requests.cpp',
  'pmix_server.cpp',
  'process_code.cpp',
  'processes.cpp',
  'rank_errands.cpp',
  'rank_records.cpp',
  'reception.cpp',
  'report/heat_map.cpp',
  'report/job_report.cpp',
  'report/page.cpp',
  'report/times.cpp',
  'report/traffic.cpp',
  'roster.cpp',
  'search.cpp',
  'shared_malloc.cpp',
  'spawner.cpp',
  'stack_report.cpp',
  'starter.cpp',
  'supervisor.cpp',
  'wait_board.cpp',
  '../../src/diagnostics/source_lines.cpp',
  '../../src/platform/unix_socket.cpp',
  '../installation.cpp',
  tool_base,
  # Loading the C++ library and fmt would add a millisecond to every job.
  cpp_args: ['-DFMT_HEADER_ONLY', folder_macros],
  link_args: cpp.get_supported_link_arguments('-static-libstdc++', '-static-libgcc'),
  override_options: ['unity=on', 'unity_size=32'],
  include_directories: oshrun_includes,
  dependencies: [
    fmt_dep.partial_dependency(compile_args: true),
    libdw_dep,
    hwloc_dep,
    pmix_dep,
    threads_dep,
  ],
  install: true,
  install_rpath: ':'.join(outside_library_folders),
)
# The library looks for oshrun in ../bin, in the build folder too.
run_command('mkdir', '-p', meson.project_build_root() / 'bin', check: true)
run_command('ln', '-sf', '../tools/oshrun/oshrun', meson.project_build_root() / 'bin', check: true)

oshrun_aliases = ['mpiexec', 'mpirun']
foreach alias : oshrun_aliases
  install_symlink(alias, pointing_to: 'oshrun', install_dir: get_option('bindir'))
endforeach
