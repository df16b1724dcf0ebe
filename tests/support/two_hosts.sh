#!/bin/bash
# Usage: two_hosts.sh COMMAND...
# Runs the command on the host "near", from which Open MPI and PRRTE can reach the host "far".
# They are network namespaces joined by a veth pair, which each knows as "wire". The hosts, their
# files and their processes lie in private namespaces, and so go with this script however it ends.
# A third, "stranger", is in no job, and has a route to near: see `two_hosts.sh --on HOST COMMAND`.
set -eu
self=$(realpath "$0")
PATH=$PATH:/usr/sbin:/sbin

case $1 in
  --make-hosts)
    shift
    mount -t tmpfs none /run
    mount -t tmpfs none /dev/shm
    printf '127.0.0.1 localhost\n192.0.2.1 near\n192.0.2.2 far\n' >/run/hosts
    mount --bind /run/hosts /etc/hosts
    ip netns add near
    ip netns add far
    ip link add wire netns near type veth peer name wire netns far
    number=0
    for host in near far; do
      mkdir "/run/$host"
      ip -n "$host" address add "192.0.2.$((++number))/24" dev wire
      # A launcher waits until TCP gives up on a broken link, which usually takes 15 minutes.
      ip netns exec "$host" sh -c 'echo 3 >/proc/sys/net/ipv4/tcp_retries2'
      ip -n "$host" link set lo up
      ip -n "$host" link set wire up
    done
    # Near's end of this pair has no address, so UCX leaves it alone.
    ip netns add stranger
    ip link add side netns near type veth peer name side netns stranger
    ip -n stranger address add 192.0.2.3/24 dev side
    ip -n stranger link set side up
    ip -n near link set side up
    ip -n near route add 192.0.2.3 dev side
    # UCX passes over a device that the kernel has not yet marked as running.
    for host in near far; do
      until [[ $(ip -n "$host" link show wire) == *'state UP'* ]]; do sleep 0.01; done
    done
    export OMPI_MCA_plm_rsh_agent="$self --log-in" PRTE_MCA_plm_ssh_agent="$self --log-in"
    "$self" --on near "$@"
    ;;
  --log-in) # like ssh, it passes no variables on
    exec env -i PATH="$PATH" HOME=/run "$self" --on "$2" sh -c "${*:3}"
    ;;
  --on)
    exec ip netns exec "$2" unshare --uts "$self" --as "${@:2}"
    ;;
  --as)
    hostname "$2"
    TMPDIR=/run/$2 exec "${@:3}"
    ;;
  *)
    exec unshare --net --mount --pid --mount-proc --kill-child "$self" --make-hosts "$@"
    ;;
esac
