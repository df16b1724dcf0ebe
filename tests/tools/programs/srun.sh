#!/bin/bash
# Stands in for Slurm's srun: it starts every task on this machine, with the variables that the task
# would have on its node. It takes only the options that oshrun gives, and prints them to srun.log.
set -eu
input=all
while [[ $1 == --* ]]; do
  echo "$1" >>srun.log
  case $1 in
    --ntasks=*) export SLURM_STEP_NUM_TASKS=${1#*=} ;;
    --nodelist=*) mapfile -t hosts <"${1#*=}" ;;
    --input=*) input=${1#*=} ;;
  esac
  shift
done
for word; do
  [[ $word != : ]] || { echo 'srun: a colon begins a heterogeneous step' >&2 && exit 1; }
done

nodes=$(printf '%s\n' "${hosts[@]}" | sort)
SLURM_STEP_TASKS_PER_NODE=$(uniq -c <<<"$nodes" | awk '{ print $1 }' | paste -sd,)
export SLURM_STEP_TASKS_PER_NODE
declare -A started
tasks=()
for ((task = 0; task < SLURM_STEP_NUM_TASKS; ++task)); do
  host=${hosts[task]}
  node=$(uniq <<<"$nodes" | grep -nx "$host")
  from=/dev/null
  [[ $input != all && $input != "$task" ]] || from=/dev/stdin
  SLURMD_NODENAME=$host SLURM_NODEID=$((${node%:*} - 1)) SLURM_PROCID=$task \
    SLURM_LOCALID=${started[$host]:-0} "$@" <"$from" &
  tasks+=($!)
  started[$host]=$((${started[$host]:-0} + 1))
done
highest=0
for task in "${tasks[@]}"; do
  wait "$task" || highest=$(($? > highest ? $? : highest))
done
exit "$highest"
