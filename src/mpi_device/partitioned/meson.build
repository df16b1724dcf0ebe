core_sources += files('messages.cpp', 'partition_set.cpp', 'receiver.cpp', 'sender.cpp')
