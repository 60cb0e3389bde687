# A version tag builds the command, the C library and the Godot addon, and drafts a release of them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # The oldest runner gives the widest range of C libraries to run on.
          - { runner: ubuntu-22.04, platform: linux-x86_64 }
          - { runner: ubuntu-22.04-arm, platform: linux-aarch64 }
          - { runner: windows-latest, platform: windows-x86_64 }
          - { runner: macos-latest, platform: macos-aarch64 }
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
      CARGO_TARGET_DIR: ${{ github.workspace }}/target
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - name: Build the addon and the command
        run: |
          cargo addon --into project
          mkdir command dist
          cp "$(find project -type f \( -name lagfair -o -name lagfair.exe \))" LICENSE-* command
          command/lagfair --version
          tar -czf "dist/lagfair-$PLATFORM.tar.gz" -C command .
      - name: Build the C library
        run: |
          cmake -S engines/c -B build
          cmake --build build --config Release
          cmake --install build --config Release --prefix library
          tar -czf "dist/lagfair-c-$PLATFORM.tar.gz" -C library .
      - uses: actions/upload-artifact@v4
        with: { name: "dist-${{ matrix.platform }}", path: dist }
      - uses: actions/upload-artifact@v4
        with: { name: "addon-${{ matrix.platform }}", path: project }

  release:
    needs: build
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - uses: actions/download-artifact@v4
        with: { pattern: "dist-*", path: dist, merge-multiple: true }
      - uses: actions/download-artifact@v4
        with: { pattern: "addon-*", path: project, merge-multiple: true }
      - run: cargo addon --with project --out dist/lagfair-godot.zip
      - uses: actions/upload-artifact@v4
        with: { name: release, path: dist }
      - if: github.ref_type == 'tag'
        run: gh release create "$GITHUB_REF_NAME" dist/* --draft --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
