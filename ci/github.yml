# For a shop's repository, as .github/workflows/magesnap.yml.
# Set the variables MAGESNAP_GIT (magesnap's git URL) and MAGESNAP_REV (a tag or commit of it), and
# the secret COMPOSER_AUTH if Composer needs one. Change `main` below if the default branch has
# another name.
name: magesnap

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: magesnap-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  snapshot:
    runs-on: ubuntu-latest
    env:
      ARCHIVE: .magesnap/shop.tar.zst
      BASE: .magesnap/base.tar.zst
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - name: Install the shop's packages
        run: composer install --no-interaction --no-scripts --ignore-platform-reqs
        env:
          COMPOSER_AUTH: ${{ secrets.COMPOSER_AUTH }}

      - name: Restore magesnap and its model
        id: program
        uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/bin/magesnap
            ~/.cache/huggingface/magesnap
          key: magesnap-program-${{ vars.MAGESNAP_REV }}

      - name: Install magesnap
        if: steps.program.outputs.cache-hit != 'true'
        run: |
          rustup toolchain install 1.95 --profile minimal
          cargo +1.95 install --locked --git "$MAGESNAP_GIT" --rev "$MAGESNAP_REV" magesnap
        env:
          MAGESNAP_GIT: ${{ vars.MAGESNAP_GIT }}
          MAGESNAP_REV: ${{ vars.MAGESNAP_REV }}

      # Only pushes save an archive, so this is the target branch's, or its latest.
      - name: Restore the last archive
        uses: actions/cache/restore@v4
        with:
          path: ${{ env.ARCHIVE }}
          key: magesnap-snapshot-${{ github.event.pull_request.base.sha || github.event.before }}
          restore-keys: magesnap-snapshot-

      - name: Index
        run: |
          if magesnap snapshot verify "$ARCHIVE"; then
            mv "$ARCHIVE" "$BASE"
            magesnap index --base "$BASE"
          else
            magesnap index
          fi
          magesnap snapshot save "$ARCHIVE" --no-index

      - name: Keep the archive for the next run
        if: github.event_name == 'push'
        uses: actions/cache/save@v4
        with:
          path: ${{ env.ARCHIVE }}
          key: magesnap-snapshot-${{ github.sha }}

      - uses: actions/upload-artifact@v4
        with:
          name: magesnap-snapshot
          path: ${{ env.ARCHIVE }}
          include-hidden-files: true
          compression-level: 0

      - name: Show what the change does to the wiring
        if: github.event_name == 'pull_request' && hashFiles(env.BASE) != ''
        run: |
          magesnap snapshot diff "$BASE" "$ARCHIVE" --format markdown >.magesnap/diff.md
          cat .magesnap/diff.md >>"$GITHUB_STEP_SUMMARY"
          # A fork's token cannot comment.
          if [ "$FROM_FORK" = false ]; then
            gh pr comment "$NUMBER" --edit-last --create-if-none --body-file .magesnap/diff.md
          fi
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          FROM_FORK: ${{ github.event.pull_request.head.repo.full_name != github.repository }}

      - name: Check the shop's own wiring
        run: magesnap check
