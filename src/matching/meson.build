core_sources += files(
  'context_facts.cpp',
  'posted_queue.cpp',
  'queue_table.cpp',
  'unexpected_queue.cpp',
)
