# Linters and a type checker over the script preludes, and over the helpers of the httpbin suite.
from_conda nodejs=22.22.3
from_conda shellcheck=0.11.0
from_npm tests/outside/preludes
from_pypi tests/outside/preludes/requirements.txt

here=tests/outside/preludes
preludes=server/script/src/preludes

"$here/node_modules/.bin/eslint" --config "$here/eslint.config.js" --max-warnings 0 "$preludes"

ruff check --no-cache --config "$here/ruff.toml" "$preludes" tests/outside/{httpbin,mcp}
ruff format --no-cache --config "$here/ruff.toml" --diff "$preludes" tests/outside/{httpbin,mcp}
mypy --strict --cache-dir "$TOOLS/mypy-cache" "$preludes/python.py"

shellcheck --shell bash "$preludes/shell.sh" "$here/suite.sh" tests/outside/httpbin/{suite.sh,make-certificates}
