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
      # The archive holds the source of every package. In a public repository anyone can download
      # an artifact, and a fork's pull request can restore the cache.
      KEEP_ARCHIVE: ${{ github.event.repository.private || vars.MAGESNAP_PUBLIC_ARCHIVE == 'true' }}
    steps:
      - name: Work outside the checkout, which could supply files and links
        run: |
          mkdir -p "$RUNNER_TEMP/magesnap"
          {
            echo "MAGESNAP_SNAPSHOT=$RUNNER_TEMP/magesnap/snapshot"
            echo "ARCHIVE=$RUNNER_TEMP/magesnap/shop.tar.zst"
            echo "BASE=$RUNNER_TEMP/magesnap/base.tar.zst"
          } >>"$GITHUB_ENV"

      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - name: Install the shop's packages
        run: composer install --no-interaction --no-scripts --ignore-platform-reqs
        env:
          COMPOSER_AUTH: ${{ secrets.COMPOSER_AUTH }}

      - name: Restore magesnap and its model
        id: program
        uses: actions/cache/restore@v4
        with:
          path: |
            ~/.cargo/bin/magesnap
            ~/.cache/huggingface/magesnap
          key: magesnap-program-${{ vars.MAGESNAP_REV }}

      # It is built only if MAGESNAP_REV is no release.
      - name: Install magesnap
        if: steps.program.outputs.cache-hit != 'true'
        working-directory: ${{ runner.temp }}
        run: |
          git clone --quiet "$MAGESNAP_GIT" magesnap-source
          git -C magesnap-source checkout --quiet "$MAGESNAP_REV"
          magesnap-source/packaging/install ~/.cargo "${MAGESNAP_GIT%.git}/releases/download/$MAGESNAP_REV"
        env:
          MAGESNAP_GIT: ${{ vars.MAGESNAP_GIT }}
          MAGESNAP_REV: ${{ vars.MAGESNAP_REV }}

      # Only pushes save an archive, so this is the target branch's, or its latest.
      - name: Restore the last archive
        if: env.KEEP_ARCHIVE == 'true'
        uses: actions/cache/restore@v4
        with:
          path: ${{ env.ARCHIVE }}
          key: magesnap-snapshot-${{ github.event.pull_request.base.sha || github.event.before }}
          restore-keys: magesnap-snapshot-

      - name: Index
        id: index
        run: |
          if [ -f "$ARCHIVE" ] && magesnap snapshot verify "$ARCHIVE"; then
            mv "$ARCHIVE" "$BASE"
            magesnap index --base "$BASE"
            echo "has-base=true" >>"$GITHUB_OUTPUT"
          else
            rm -f "$ARCHIVE"
            magesnap index
          fi
        env:
          HF_TOKEN: ${{ secrets.HF_TOKEN }}

      # `actions/cache` would save only at the end of a job that passes.
      - name: Keep magesnap and its model
        if: steps.program.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: |
            ~/.cargo/bin/magesnap
            ~/.cache/huggingface/magesnap
          key: ${{ steps.program.outputs.cache-primary-key }}

      - name: Pack the archive
        if: env.KEEP_ARCHIVE == 'true'
        run: magesnap snapshot save "$ARCHIVE" --no-index

      - name: Keep the archive for the next run
        if: env.KEEP_ARCHIVE == 'true' && github.event_name == 'push'
        uses: actions/cache/save@v4
        with:
          path: ${{ env.ARCHIVE }}
          key: magesnap-snapshot-${{ github.sha }}

      - name: Upload the archive
        if: env.KEEP_ARCHIVE == 'true'
        uses: actions/upload-artifact@v4
        with:
          name: magesnap-snapshot
          path: ${{ env.ARCHIVE }}
          compression-level: 0

      - name: Show what the change does to the wiring
        if: github.event_name == 'pull_request' && steps.index.outputs.has-base == 'true'
        working-directory: ${{ runner.temp }}/magesnap
        run: |
          echo "$MARK" >diff.md
          magesnap snapshot diff "$BASE" "$ARCHIVE" --format markdown >>diff.md
          cat diff.md >>"$GITHUB_STEP_SUMMARY"
          # A fork's token cannot comment.
          [ "$FROM_FORK" = false ] || exit 0
          # All workflows comment as one user, so the mark tells which comment is this one's.
          ours='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARK))) | .id'
          ids=$(gh api --paginate "$ISSUES/$NUMBER/comments" --jq "$ours")
          if [ -n "$ids" ]; then
            gh api --silent --method PATCH "$ISSUES/comments/${ids##*$'\n'}" --field body=@diff.md
          else
            gh api --silent "$ISSUES/$NUMBER/comments" --field body=@diff.md
          fi
        env:
          GH_TOKEN: ${{ github.token }}
          MARK: <!-- magesnap:diff -->
          ISSUES: repos/${{ github.repository }}/issues
          NUMBER: ${{ github.event.pull_request.number }}
          FROM_FORK: ${{ github.event.pull_request.head.repo.full_name != github.repository }}

      - name: Check the shop's own code
        run: magesnap check --format full
