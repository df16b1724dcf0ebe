# It is preloaded into shells and tools too, so it needs only the C library. It runs before a
# sanitizer has started, so it is never instrumented.
uninstrumented = ['-fno-sanitize=all', '-fno-profile-arcs']
malloc_module = shared_module(
  'isomer_malloc',
  'calls.cpp',
  'fork_handlers.cpp',
  'next_allocator.cpp',
  cpp_args: [uninstrumented, '-fno-builtin', '-fno-exceptions', '-U_GLIBCXX_ASSERTIONS'],
  link_args: [uninstrumented, '-static-libgcc', '-Wl,--no-undefined', '-Wl,-z,now,-z,initfirst'],
  include_directories: source_includes,
  dependencies: dependency('dl'),
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: get_option('libdir') / 'isomer',
)
