# A tag such as v0.1.0 builds both programs for five platforms, packs them and publishes the packages.
# docs/install.md lists the environment, secrets and variable that the last job needs.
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
          - { platform: linux-x64, runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { platform: darwin-arm64, runner: macos-15, target: aarch64-apple-darwin }
          - { platform: darwin-x64, runner: macos-15-intel, target: x86_64-apple-darwin }
          - { platform: win32-x64, runner: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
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
        env:
          # It makes the server a fifth smaller, but takes minutes, so a build from source goes without.
          CARGO_PROFILE_RELEASE_LTO: fat
        run: |
          rustup toolchain install 1.95 --profile minimal --target "$TARGET"
          cargo +1.95 build --release --locked --target "$TARGET" -p magesnap
          mkdir built
          cp "target/$TARGET/release/"{magesnap,magesnap-server}"$SUFFIX" built

      - name: Index and serve the fixture shop
        run: |
          test "$(built/magesnap --version)" = "magesnap ${GITHUB_REF_NAME#v}"
          built/magesnap index tests/shop --output snapshot
          built/magesnap search loyalty points --snapshot snapshot >found
          grep PointsBalance found
          echo '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"magento_stats"}}' |
            built/magesnap-server snapshot >answer
          grep 'Snapshot ' answer

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: built

  pack:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - uses: actions/download-artifact@v4
        with:
          path: programs

      - name: Pack the programs
        run: packaging/pack programs packed "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"

      - name: Pack the VS Code extension
        working-directory: editors/vscode
        run: |
          npm ci --ignore-scripts
          npm version --no-git-tag-version --allow-same-version "${GITHUB_REF_NAME#v}"
          npm run package
          cp magesnap.vsix "../../packed/archives/magesnap-$GITHUB_REF_NAME.vsix"
          cd ../../packed/archives
          sha256sum -- *.vsix >>SHA256SUMS

      - uses: actions/upload-artifact@v4
        with:
          name: packed
          path: packed

  publish:
    needs: pack
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write
    env:
      HAS_NPM_TOKEN: ${{ secrets.NPM_TOKEN != '' }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packed

      # It comes first, since the Composer package downloads from it.
      - name: Publish the release
        run: gh release create "$GITHUB_REF_NAME" --generate-notes archives/* composer/* npm/*
        env:
          GH_TOKEN: ${{ github.token }}

      # The launcher comes last, so that nobody installs it without its program.
      - name: Publish to npm
        if: env.HAS_NPM_TOKEN == 'true'
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          for package in ./npm/magesnap-[a-z]*.tgz ./npm/magesnap-[0-9]*.tgz; do
            npm publish --access public "$package"
          done
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}

      # Packagist takes a package from the tags of a repository that has composer.json at its top.
      - name: Publish to the repository that Packagist follows
        if: vars.COMPOSER_REPOSITORY != ''
        run: |
          gh auth setup-git
          git clone "$GITHUB_SERVER_URL/$REPOSITORY" package
          cd package
          git rm -rq --ignore-unmatch .
          unzip -q ../composer/*.zip
          git add --all
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" \
            commit --message "Release $GITHUB_REF_NAME"
          git tag "$GITHUB_REF_NAME"
          git push --atomic origin HEAD "$GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ secrets.COMPOSER_REPOSITORY_TOKEN }}
          REPOSITORY: ${{ vars.COMPOSER_REPOSITORY }}
