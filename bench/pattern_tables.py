"""Which patterns are compared, in which settings, and in which table of docs/performance.md."""

from dataclasses import dataclass

from libraries import Calls, Setting

EMPTY_JOB = "empty_job"  # the program with no pattern, timed from outside


@dataclass(frozen=True)
class Pattern:
    name: str  # as bench/patterns takes it
    calls: Calls = Calls.MESSAGES
    thread_multiple: bool = False

    @property
    def for_peers(self) -> "Pattern":
        """They have no notified put, so they send and receive."""
        if self.calls is Calls.EXTENSIONS:
            return Pattern(self.name.replace("notify", "pingpong"))
        return self


Table = dict[Pattern, list[Setting]]


def rows(
    names: str, settings: list[Setting], calls: Calls = Calls.MESSAGES, multiple: bool = False
) -> Table:
    return {Pattern(name, calls, multiple): settings for name in names.split()}


def on_both_windows(names: str) -> str:
    return " ".join(f"{kind}_{name}" for kind in ("allocated", "created") for name in names.split())


PAIR = [Setting.NODE, Setting.TCP]
ANY_SIZE = [*PAIR, Setting.CROWDED]
SHARED_MALLOC = [Setting.NODE, Setting.SHARED_MALLOC]

TABLES: dict[str, Table] = {
    "Start-up": rows(EMPTY_JOB, ANY_SIZE),
    "OpenSHMEM": rows(
        "shmem_pingpong_8B shmem_pingpong_1KiB shmem_put_8B shmem_put_1MiB shmem_put_stream_8B "
        "shmem_strided_put_8KiB shmem_get_8B shmem_fetch_add shmem_fetch_add_static "
        "shmem_random_update",
        PAIR,
        Calls.OPENSHMEM,
    )
    | rows("shmem_barrier shmem_reduce_8B shmem_reduce_1MiB shmem_lock", ANY_SIZE, Calls.OPENSHMEM),
    "Messages": rows(
        "pingpong_8B pingpong_256B pingpong_4KiB pingpong_64KiB pingpong_1MiB pingpong_16MiB "
        "probe_64B behind_posted_8B behind_unexpected_8B burst_8B burst_64KiB",
        PAIR,
    )
    | rows("exchange_1KiB exchange_32KiB exchange_512KiB faces_32KiB", ANY_SIZE),
    "Collectives": rows(
        "barrier bcast_8B bcast_1MiB allreduce_8B allreduce_8KiB allreduce_1MiB iallreduce_1MiB "
        "allgather_1KiB alltoall_4KiB alltoallv_64B alltoallv_256KiB comm_dup comm_split",
        ANY_SIZE,
    ),
    "Windows": rows("win_allocate_64KiB win_create_64KiB", PAIR, Calls.WINDOWS)
    | rows(
        on_both_windows(
            "put_8B put_1MiB put_stream_8B get_8B fetch_add accumulate_8KiB lock_put_8B "
            "fence_put_8B pscw_put_8B"
        ),
        PAIR,
        Calls.WINDOWS,
    )
    | rows("notify_8B", PAIR, Calls.EXTENSIONS),
    "Thread multiple": rows("pingpong_8B burst_8B exchange_1KiB allreduce_8B", PAIR, multiple=True),
    "Busy cores": rows("compute_allreduce_8B exchange_32KiB", [Setting.NODE, Setting.BUSY]),
    "Shared malloc": rows(
        "pingpong_1MiB exchange_512KiB alltoallv_256KiB iallreduce_1MiB", SHARED_MALLOC
    )
    | rows("created_put_8B created_get_8B created_fetch_add", SHARED_MALLOC, Calls.WINDOWS),
    "MPI-IO": rows(
        "open_close append_64B write_all_by_1MiB read_all_by_1MiB write_all_by_512B "
        "read_all_by_512B read_alone_by_512B write_alone_by_4KiB write_all_by_8B",
        [Setting.NODE],
    ),
}


def setting_for_peers(setting: Setting) -> Setting:
    return Setting.NODE if setting is Setting.SHARED_MALLOC else setting
