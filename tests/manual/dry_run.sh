# Read before each `sh` block of the README and the tutorials. Those commands install something or need another machine,
# so each program is replaced by the closest check of its arguments. PATH is then emptied, so any other program is an error.
set -euo pipefail
real_path=$PATH
real() { PATH=$real_path command "$@"; }

# The command line is parsed up to --help, so an unknown command or option fails.
plumbline() { real plumbline "$@" --help >/dev/null; }
make() { real make --dry-run -C "$REPOSITORY" "$@" >/dev/null; }
cargo() { [ "$1" = install ] && real grep -q '^name = "plumbline"$' "$REPOSITORY/${*: -1}/Cargo.toml"; }

# Our own chart is rendered with the page's values. For any other chart, the files of values must exist.
helm() {
    local previous='' argument values=()
    for argument; do
        if [ "$previous" = -f ]; then [ -f "$argument" ] && values+=(-f "$argument") || return 1; fi
        previous=$argument
    done
    if [[ " $* " == *" helm/plumbline "* ]]; then real helm template helm/plumbline "${values[@]}" >/dev/null; fi
}

# Only the shell syntax of these is checked.
docker() { :; }
kubectl() { :; }

PATH=/nonexistent
