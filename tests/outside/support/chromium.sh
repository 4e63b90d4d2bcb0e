# Sourced by the suites that drive Debian's Chromium.
if ! command -v chromium >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 install -qq --no-install-recommends chromium fonts-dejavu-core
fi
CHROMIUM="$(command -v chromium)"
export CHROMIUM
