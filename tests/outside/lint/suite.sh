# ESLint and the type checker, over the JavaScript of these suites.
source tests/outside/support/node.sh

cd tests/outside
node_modules/.bin/eslint --max-warnings 0
node_modules/.bin/tsc
