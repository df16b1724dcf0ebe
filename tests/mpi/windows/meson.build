rank_suites += {
  'windows': {
    'face': 'mpi',
    'sources': files(
      'accumulate_test.cpp',
      'attachments_test.cpp',
      'epoch_test.cpp',
      'fairness_test.cpp',
      'large_counts_test.cpp',
      'misuse_test.cpp',
      'notification_test.cpp',
      'notified_puts_test.cpp',
      'properties_test.cpp',
      'transfer_test.cpp',
    ),
    'ranks': [1, 2, 3],
    'any_size': true,
    'env': [{}, {'ISOMER_LOCK_ALL': 'on-demand', 'ISOMER_KERNEL_COPY': 'off'}],
  },
  'window_threads': {
    'face': 'mpi',
    'sources': files('threads_test.cpp'),
    'ranks': [2],
    'threads': true,
    'env': [{}, {'ISOMER_LOCK_ALL': 'on-demand'}],
  },
}
