core_sources += files(
  'environment.cpp',
  'exchange.cpp',
  'foreign_leaks.cpp',
  'job.cpp',
  'node_map.cpp',
  'nodes.cpp',
  'pmix_client.cpp',
  'processes.cpp',
  'rank_claim.cpp',
  'rank_list.cpp',
  'shared_records.cpp',
)
