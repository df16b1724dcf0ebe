// Notified access, an extension: puts and gets that also tell their target.
#pragma once

#include <shmemx.h>

#include <cstddef>
#include <cstdint>

namespace isomer::shmem {

/// Windows' queues have the numbers of their regions, which start higher.
constexpr std::uint32_t queue_number = 0;

void open_notification_queue();
void close_notification_queue();

void put_and_notify(void* dest, const void* source, std::size_t size, int pe, int tag);
void get_and_notify(void* dest, const void* source, std::size_t size, int pe, int tag);

/// `last` may be null.
void wait_for_notifications(int pe, int tag, std::size_t count, shmemx_notification_t* last);
bool test_for_notification(int pe, int tag, shmemx_notification_t* taken);

}  // namespace isomer::shmem
