name: Release

# A tag such as v1.2.3 drafts a release. Started by hand, this only builds and tries the archives.
on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The C library is linked in, and the notices name Debian's.
          - { os: ubuntu-24.04, container: "rust:1.95.0-bookworm" }
          - { os: ubuntu-24.04-arm, container: "rust:1.95.0-bookworm" }
          - { os: macos-15 }
          - { os: macos-15-intel }
          - { os: windows-2025 }
    runs-on: ${{ matrix.os }}
    # Without an image, the job runs on the machine itself. The init process reaps the hub that the trial stops.
    container:
      image: ${{ matrix.container || '' }}
      options: --init
    timeout-minutes: 90
    env:
      RUSTUP_TOOLCHAIN: 1.95.0
      # So that the program needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: scripts/package
      - run: tests/outside/package/try-archive "$(find target/dist -name '*.tar.gz' -o -name '*.zip')"
        timeout-minutes: 5
      - name: Keep only one system's universal extension, which is the same on all
        if: matrix.os != 'ubuntu-24.04'
        run: rm "target/dist/voiden-ls-$(node --print 'require("./editors/vscode/package.json").version').vsix"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: target/dist/
          if-no-files-found: error

  draft:
    if: github.event_name == 'push'
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - name: Take the notes from the program, which fails unless the tag names its version
        run: |
          tar -xzf "dist/voiden-ls-${GITHUB_REF_NAME#v}-linux-x86_64.tar.gz" --strip-components 1
          ./voiden-ls changelog "${GITHUB_REF_NAME#v}" >notes.md
      - run: sha256sum voiden-ls-* >SHA256SUMS
        working-directory: dist
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "$GITHUB_REF_NAME" --notes-file notes.md dist/*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
