# What test-windows, test-arm and test-free-threaded share. They run on x86-64 Debian, with
# micromamba on PATH. To keep their downloads for the next run, name a folder in PYKERNEL_WORK.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

if [[ -n ${PYKERNEL_WORK:-} ]]; then
    work=$(realpath -m "$PYKERNEL_WORK/$(basename "$0")")
else
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
fi
mkdir -p "$work"
unset PYTHONPATH PYTHONDONTWRITEBYTECODE

# Installs Debian's packages.
need() {
    dpkg --status "$@" &>/dev/null && return
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    "${apt[@]}" update
    "${apt[@]}" install --no-install-recommends "$@" >/dev/null
}

# conda_environment FOLDER PLATFORM PACKAGE...
conda_environment() {
    [[ -d $1/conda-meta ]] ||
        micromamba create --quiet --yes --channel conda-forge --prefix "$1" --platform "${@:2}"
}

# The version, such as 3.15, of a conda environment's Python.
version_in() {
    basename "$1"/conda-meta/python-3.*.json | sed -E 's/python-(3\.[0-9]+).*/\1/'
}

# Enters a new copy of the checkout, for this version of Python. Where conda-forge has no 3.15 for
# a platform, 3.14 stands in for it, and the copy's lazy imports become ordinary ones.
enter_copy() {
    rm -rf "$work/copy"
    mkdir "$work/copy"
    cd "$root"
    git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$work/copy"
    cd "$work/copy"
    [[ $1 == 3.14 ]] || return 0
    sed -i 's/^requires-python = .*/requires-python = ">=3.14"/' pyproject.toml
    find pykernel -name '*.py' -exec sed -i 's/^lazy //' {} +
}

# The requirements of the package and its tests, less those that match this pattern.
requirements_without() {
    python3 -c 'import tomllib
with open("pyproject.toml", "rb") as file:
    project = tomllib.load(file)["project"]
print(*project["dependencies"], *project["optional-dependencies"]["test"], "pytest-xdist", sep="\n")
' | grep -Ev "$1"
}

# Installs such requirements for another platform: install_for FOLDER PATTERN PIP-OPTION...
install_for() {
    requirements_without "$2" >"$work/requirements.txt"
    cmp --silent {"$work","$1"}/requirements.txt && return
    # These two are pure Python, but have no wheels.
    python3 -m pip wheel --quiet --no-deps --wheel-dir "$work/wheels" jieba==0.42.1 odfpy
    python3 -m pip install --quiet --no-compile --no-warn-conflicts --root-user-action=ignore \
        --target "$1" --only-binary :all: --find-links "$work/wheels" \
        --requirement "$work/requirements.txt" "${@:3}"
    cp "$work/requirements.txt" "$1"
}

# Builds dist/*.whl by another platform's compiler: cross_build COMPILER PLATFORM SUFFIX FLAG...
cross_build() {
    local compiler
    compiler="$(command -v ccache || true) $1"
    CC=$compiler CXX=$compiler LDSHARED="$1 -shared" LDCXXSHARED="$1 -shared" \
        CXXFLAGS="-DNDEBUG -fwrapv ${*:4}" _PYTHON_HOST_PLATFORM=$2 SETUPTOOLS_EXT_SUFFIX=$3 \
        python3 -m pip wheel --quiet --no-deps --wheel-dir dist "$work/copy"
}
