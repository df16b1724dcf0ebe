# For each target: its own files, and those of the product that are not in the core library.
fuzz_targets = {
  'settings': files('settings.cpp'),
  'command_line': files('command_line.cpp') + oshrun_planning,
  'model_file': files('model_file.cpp'),
  'network': files('network.cpp', 'network_seeds.cpp'),
}

every_target = []
foreach name, sources : fuzz_targets
  every_target += sources
endforeach
fuzz_seeds = executable(
  'fuzz_seeds',
  'seeds_test.cpp',
  every_target,
  window_target_sources,
  include_directories: oshrun_includes,
  dependencies: [support_dep, core_dep],
  override_options: quick_to_compile,
)
test('fuzz_seeds', fuzz_seeds, suite: 'unit', is_parallel: false)

# scripts/fuzz builds these, each with an instrumented copy of what it needs.
if cpp.get_id() == 'clang'
  fuzzed_sources = {
    'settings': tool_base + files('../../src/settings/settings.cpp'),
    'command_line': tool_base,
    'model_file': tool_base + files('../../src/model/file.cpp', '../../src/model/tuning.cpp'),
    'network': sources_below_faces,
  }
  instrumented = ['-fsanitize=fuzzer,address,undefined', '-fno-sanitize-recover=all', '-g1']
  unguided = '-fsanitize-coverage-ignorelist=' + meson.current_source_dir() / 'unguided.txt'
  foreach name, sources : fuzz_targets
    executable(
      'fuzz_' + name,
      fuzzed_sources[name],
      sources,
      'libfuzzer_entry.cpp',
      cpp_args: [instrumented, unguided, folder_macros],
      # A dynamic window's places are addresses, which must be the same when a finding is replayed.
      link_args: instrumented + ['-no-pie'],
      include_directories: [test_includes, oshrun_includes],
      dependencies: [fmt_dep, hwloc_dep, pmix_dep, threads_dep],
      override_options: in_units,
      build_by_default: false,
    )
  endforeach
endif
