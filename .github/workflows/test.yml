name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    # Debian, because the suites install its Chromium. The init process reaps the hubs that tests leave.
    container:
      image: rust:1.95.0-bookworm
      options: --init --shm-size 1g
    env:
      CARGO_INCREMENTAL: 0
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - name: Install what the suites do not
        run: |
          rustup component add clippy rustfmt
          apt-get update -qq
          apt-get install -qq --no-install-recommends procps python3-venv
      - run: .ci/run

  # The tests are written for Linux, so here the program is only checked, packed and tried.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      RUSTUP_TOOLCHAIN: 1.95.0
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy --no-self-update
      - run: cargo clippy --locked -- -D warnings
      - run: scripts/package --profile dev
      - run: tests/outside/package/try-archive "$(find target/dist -name '*.tar.gz' -o -name '*.zip')"
        timeout-minutes: 5
