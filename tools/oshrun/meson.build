oshrun_binding = files('binding.cpp')  # tested on imagined machines too
oshrun_diagnosis = files('deadlock.cpp', 'wait_report.cpp')  # and these on imagined jobs
oshrun_findings = files('report/findings.cpp', 'report/html.cpp', 'report/totals.cpp')
oshrun_command_line = files('command_line.cpp')  # fuzzed too

oshrun = executable(
  'oshrun',
  oshrun_binding,
  oshrun_diagnosis,
  oshrun_findings,
  oshrun_command_line,
  'environment.cpp',
  'hand_over.cpp',
  'hang_watch.cpp',
  'host_launcher.cpp',
  'jobs.cpp',
  'main.cpp',
  'output.cpp',
  'parent.cpp',
  'pmix_requests.cpp',
  'pmix_server.cpp',
  'processes.cpp',
  'rank_records.cpp',
  'reception.cpp',
  'report/heat_map.cpp',
  'report/job_report.cpp',
  'report/page.cpp',
  'report/times.cpp',
  'report/traffic.cpp',
  'roster.cpp',
  'spawner.cpp',
  'starter.cpp',
  'supervisor.cpp',
  'wait_board.cpp',
  '../../src/diagnostics/source_lines.cpp',
  '../../src/platform/unix_socket.cpp',
  tool_base,
  # Loading the C++ library and fmt would add a millisecond to every job.
  cpp_args: '-DFMT_HEADER_ONLY',
  link_args: cpp.get_supported_link_arguments('-static-libstdc++', '-static-libgcc'),
  override_options: ['unity=on', 'unity_size=32'],
  include_directories: tool_includes,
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
oshrun_aliases = ['mpiexec', 'mpirun']
foreach alias : oshrun_aliases
  install_symlink(alias, pointing_to: 'oshrun', install_dir: get_option('bindir'))
endforeach
