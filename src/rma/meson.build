core_sources += files(
  'access_origin.cpp',
  'access_target.cpp',
  'channel.cpp',
  'context.cpp',
  'exposure.cpp',
  'helper.cpp',
  'message_carrier.cpp',
  'node/habits.cpp',
  'node/handover.cpp',
  'node/kernel_copy.cpp',
  'node/transport.cpp',
  'pull.cpp',
  'runtime.cpp',
  'source_watch.cpp',
)

subdir('network')
