# The options in each page are those that the tool itself prints, so it must be able to run here.
manual_pages = []
page_folder = get_option('mandir') / 'man1'
foreach name, page : meson.can_run_host_binaries() ? {
  'isomer': {'tool': isomer_tool, 'aliases': []},
  'oshcc': {'tool': wrapper, 'aliases': wrapper_aliases},
  'oshrun': {'tool': oshrun, 'aliases': oshrun_aliases},
} : {}
  manual_pages += custom_target(
    input: ['fill_page.py', name + '.1.in'],
    output: name + '.1',
    command: [find_program('python3'), '@INPUT@', page['tool'], meson.project_version()],
    capture: true,
    install: true,
    install_dir: page_folder,
  )
  foreach alias : page['aliases']
    install_symlink(alias + '.1', pointing_to: name + '.1', install_dir: page_folder)
  endforeach
endforeach
