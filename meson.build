project(
  'isomer',
  ['c', 'cpp'],
  version: '0.1.0',
  meson_version: '>= 1.0',
  default_options: [
    'buildtype=release',
    'optimization=2',
    'c_std=c11',
    'cpp_std=c++20',
    'libdir=lib',
    'warning_level=2',
  ],
)

cpp = meson.get_compiler('cpp')
add_project_arguments(
  '-DISOMER_VERSION="@0@"'.format(meson.project_version()),
  cpp.get_supported_arguments('-Wshadow', '-fno-plt', '-fno-semantic-interposition'),
  # A report finds a call's name from its return address, so a function must stay in one piece.
  cpp.get_supported_arguments('-fno-reorder-blocks-and-partition'),
  # Code that shares the runtime's variables must reach them where they are, never by a copy.
  '-fPIC',
  language: 'cpp',
)

fmt_dep = dependency('fmt', include_type: 'system')
hwloc_dep = dependency('hwloc', include_type: 'system')
libdw_dep = dependency('libdw', include_type: 'system')
pmix_dep = dependency('pmix', include_type: 'system')
ucx_dep = dependency('ucx', version: '>= 1.13', include_type: 'system')
threads_dep = dependency('threads')

# An installed copy must find the libraries that it was built with, wherever they lie.
outside_library_folders = []
foreach library : [hwloc_dep, pmix_dep, ucx_dep]
  folder = library.get_variable(pkgconfig: 'libdir', default_value: '/usr/lib')
  is_standard = folder.startswith('/usr/lib') or folder.startswith('/lib')
  if not is_standard and folder not in outside_library_folders
    outside_library_folders += folder
  endif
endforeach

# An installed copy may be moved, so only where these lie beside each other matters.
folder_macros = []
foreach folder : ['bindir', 'includedir', 'libdir', 'libexecdir']
  folder_macros += '-DISOMER_@0@="@1@"'.format(
    folder.to_upper(),
    get_option('prefix') / get_option(folder),
  )
endforeach

# Compilers spend most of their time in system headers, so files share translation units.
in_units = ['unity=on', 'unity_size=12']

subdir('bindings')
subdir('include')
subdir('src')
subdir('tools')
if get_option('tests')
  subdir('bench')
  subdir('tests')
endif
