core_sources += files(
  'announce.cpp',
  'board.cpp',
  'by_mail.cpp',
  'collectives.cpp',
  'group.cpp',
  'mail.cpp',
  'on_board.cpp',
  'on_board_reduce.cpp',
  'plan.cpp',
)
