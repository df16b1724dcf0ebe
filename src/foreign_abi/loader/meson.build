if host_machine.cpu_family() not in ['x86_64', 'aarch64']
  warning('On this processor, programs that were built with another MPI will not run')
  subdir_done()
endif

# See bare_process.hpp for why it has no C library.
bare = ['-fno-sanitize=all', '-fno-profile-arcs']
foreign_targets += shared_module(
  'isomer_audit',
  'audit.cpp',
  'bare_memory.cpp',
  cpp_args: [
    bare,
    ['-fno-builtin', '-fno-exceptions', '-fno-stack-protector'],
    ['-U_FORTIFY_SOURCE', '-U_GLIBCXX_ASSERTIONS'],
  ],
  link_args: [bare, '-nostdlib', '-Wl,--no-undefined'],
  include_directories: source_includes,
  # Unoptimised, string_view's starts_with refers to the C++ library's code for throwing.
  override_options: ['optimization=2'],
  gnu_symbol_visibility: 'hidden',
  install: true,
)
install_data('auditor.supp', install_dir: get_option('libdir') / 'isomer')
