# A tag such as v0.1.0 builds both programs for four platforms, and drafts a release of them.
name: release

on:
  push:
    tags: ["v*"]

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
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
      NAME: magesnap-${{ github.ref_name }}-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - name: Install musl's C compiler
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >>"$GITHUB_ENV"

      - name: Build
        run: |
          rustup toolchain install 1.95 --profile minimal --target "$TARGET"
          cargo +1.95 build --release --locked --target "$TARGET" -p magesnap -p magesnap-server
          mkdir "$NAME"
          cp "target/$TARGET/release/"{magesnap,magesnap-server}"$SUFFIX" README.md LICENSE "$NAME"

      - name: Index and serve the fixture shop
        run: |
          test "$("$NAME/magesnap" --version)" = "magesnap ${GITHUB_REF_NAME#v}"
          "$NAME/magesnap" index tests/shop --output snapshot
          "$NAME/magesnap" search loyalty points --snapshot snapshot >found
          grep PointsBalance found
          echo '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"magento_stats"}}' |
            "$NAME/magesnap-server" snapshot >answer
          grep 'Snapshot ' answer

      - name: Pack
        run: |
          mkdir packed
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "packed/$NAME.zip" "$NAME"
          else
            tar -czf "packed/$NAME.tar.gz" "$NAME"
          fi

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: packed

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true

      - name: Draft the release, with checksums
        run: |
          sha256sum magesnap-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes magesnap-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
