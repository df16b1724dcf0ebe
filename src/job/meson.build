core_sources += files(
  'environment.cpp',
  'exchange.cpp',
  'foreign_leaks.cpp',
  'job.cpp',
  'nodes.cpp',
  'pmix_client.cpp',
  'processes.cpp',
  'rank_claim.cpp',
  'shared_records.cpp',
)
