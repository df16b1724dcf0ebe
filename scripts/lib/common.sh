# shellcheck shell=bash
# What the scripts share: where things are, the Debian packages, and the build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$(realpath -m "${BUILD_DIR:-$root/build}")

# need GROUP...: installs what is missing of those groups in packages.txt.
need() {
  local group packages package missing=() as_root=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian: install the equivalents of scripts/lib/packages.txt yourself." >&2
    return
  fi
  while read -r group packages; do
    [[ " $* " == *" $group "* ]] || continue
    for package in $packages; do
      [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
        missing+=("$package")
    done
  done <"$root/scripts/lib/packages.txt"
  ((${#missing[@]})) || return 0

  echo "Installing Debian packages: ${missing[*]}"
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      exit 1
    fi
    as_root=(sudo)
  fi
  # One broken source fails the update, yet the others may well have all that is needed.
  "${as_root[@]}" apt-get update -qq || true
  quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y --no-install-recommends "${missing[@]}"
}

# quietly COMMAND...: shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) && return
  printf '%s\n' "$output" >&2
  return 1
}

# configure: a new build folder gets the script's `meson_options`.
meson_options=()
configure() {
  [[ -f $build/build.ninja ]] || quietly meson setup "${meson_options[@]}" "$build" "$root"
  quietly ninja -C "$build" build.ninja
}

# compile [TARGET]...: a terminal sees one line of progress, and a log only what went wrong.
compile() {
  echo "Building in $build"
  if [[ -t 1 ]]; then
    ninja -C "$build" -j "${JOBS:-$(nproc)}" "$@"
  else
    ninja -C "$build" -j "${JOBS:-$(nproc)}" --quiet "$@" | sed '/^ninja: no work to do/d'
  fi
}

# run_tests [OPTION]... [FILTER]: see run_tests.py --help.
run_tests() {
  python3 "$root/scripts/lib/run_tests.py" "$build/meson-info/intro-tests.json" "$@"
}

# programs_of SUITE...: the targets of those rank suites.
programs_of() {
  printf 'tests/%s_test\n' "$@"
}

# any_of WORD...: a regular expression that fits each.
any_of() {
  local IFS='|'
  echo "($*)"
}

# Ninja's default would build the tests as well.
installed_targets() {
  meson introspect --targets "$build" | python3 -c '
import json, os, sys
for target in json.load(sys.stdin):
    if target["installed"]:
        print(os.path.relpath(target["filename"][0], sys.argv[1]))' "$build"
}

# An installed copy can be moved, so the prefix that the build was configured with is left alone.
install_in_build_folder() {
  local launcher targets
  mapfile -t targets < <(installed_targets)
  compile "${targets[@]}"
  rm -rf "$build/staging" "$build/install"
  quietly meson install -C "$build" --no-rebuild --destdir "$build/staging"
  launcher=$(find "$build/staging" -name oshrun)
  mv "${launcher%/bin/oshrun}" "$build/install"
  rm -rf "$build/staging"
}
