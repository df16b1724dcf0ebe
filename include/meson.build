public_includes = include_directories('.', 'mpi', 'shmem')

# The wrappers and pkg-config name this folder, since a prefix may be shared with other packages.
# It holds only the names that programs include, and isomer/ with all else, so that it hides none
# of their headers. The standard names are in the prefix's include/ too.
header_folder = get_option('includedir') / 'isomer'

version_parts = meson.project_version().split('.')
version_fields = {
  'version': meson.project_version(),
  'major': version_parts[0],
  'minor': version_parts[1],
  'patch': version_parts[2],
}

subdir('mpi')
subdir('shmem')

install_headers('isomer/directory.hpp', install_dir: header_folder / 'isomer')
