public_includes = include_directories('.', 'mpi', 'shmem')

subdir('mpi')
subdir('shmem')

# The wrappers and pkg-config name the folder isomer/, and programs write <isomer/directory.hpp>.
install_headers('isomer/directory.hpp', subdir: 'isomer/isomer')
