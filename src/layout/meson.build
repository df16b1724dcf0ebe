core_sources += files(
  'buffer.cpp',
  'checksum.cpp',
  'pattern.cpp',
  'pattern_layout.cpp',
  'pattern_order.cpp',
  'reduction.cpp',
  'views.cpp',
)
