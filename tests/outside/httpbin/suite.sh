# The requests in project/ against httpbin, whose answers their own assertions check. Needs `openssl` and `node`.
from_pypi tests/outside/httpbin/requirements.txt

here="$PWD/tests/outside/httpbin"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
cp -R "$here/project" "$scratch"
cd "$scratch/project" || exit

mkdir files
printf 'Never filled in: {{NAME}}' >files/note.txt
printf '\0\377\376\r\n' >files/blob.bin
export PASSPHRASE="open sesame"
"$here/make-certificates" 2>"$scratch/log" || { cat "$scratch/log" >&2 && exit 1; }

# Without the caller's proxies and state.
run() { python "$here/serve.py" env HOME="$scratch" VOIDEN_LS_HOME="$scratch/state" no_proxy='*' "$VOIDEN_LS" run "$@"; }
run .

run certificates.void --env-var PASSPHRASE=wrong >"$scratch/log" || true
[[ "$(grep -c 'does not open with this passphrase' "$scratch/log")" == 5 ]] || { cat "$scratch/log" >&2 && exit 1; }
