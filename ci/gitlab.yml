# For a shop's .gitlab-ci.yml.
# Set the variables MAGESNAP_GIT (magesnap's git URL) and MAGESNAP_REV (a tag or commit of it), and
# COMPOSER_AUTH if Composer needs it.
# With MAGESNAP_GITLAB_TOKEN (scope `api`), the job comments on merge requests.
magesnap:
  stage: test
  image: rust:1.95
  needs: []
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      variables:
        ARCHIVE_POLICY: pull
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      variables:
        ARCHIVE_POLICY: pull-push
  variables:
    ARCHIVE: .magesnap-ci/shop.tar.zst
    BASE: .magesnap-ci/base.tar.zst
    DIFF: .magesnap-ci/diff.md
    QUALITY: .magesnap-ci/code-quality.json
    MAGESNAP_SNAPSHOT: $CI_PROJECT_DIR/.magesnap-ci/snapshot
    PROGRAM: $CI_PROJECT_DIR/.magesnap-ci/program
    HF_HOME: $CI_PROJECT_DIR/.magesnap-ci/program/models
  cache:
    - key: magesnap-program-$MAGESNAP_REV
      paths: [.magesnap-ci/program]
      when: always
    # Only the default branch saves an archive, so a merge request is compared with that.
    - key: magesnap-snapshot
      paths: [$ARCHIVE]
      policy: $ARCHIVE_POLICY
      unprotect: true
      when: always
  script:
    # GitLab caches only inside the checkout, which must not supply the program or a link.
    - |
      supplied=$(git ls-files .magesnap-ci)
      if [ -n "$supplied" ]; then
        echo "Remove .magesnap-ci from the repository." >&2
        exit 1
      fi
    # Composer runs here because another job may be missing from a merge request's pipeline, and
    # would have to upload vendor/ to pass it on.
    - apt-get update -qq
    - apt-get install -y -qq --no-install-recommends composer php-curl php-xml unzip
    - COMPOSER_ALLOW_SUPERUSER=1 composer install --no-interaction --no-scripts --ignore-platform-reqs
    # It is built only if MAGESNAP_REV is no release.
    - |
      if [ ! -x "$PROGRAM/bin/magesnap" ]; then
        source=$(mktemp -d)
        git clone --quiet "$MAGESNAP_GIT" "$source"
        git -C "$source" checkout --quiet "$MAGESNAP_REV"
        "$source/packaging/install" "$PROGRAM" "${MAGESNAP_GIT%.git}/releases/download/$MAGESNAP_REV"
      fi
    - export PATH="$PROGRAM/bin:$PATH"
    - |
      if [ -f "$ARCHIVE" ] && magesnap snapshot verify "$ARCHIVE"; then
        mv "$ARCHIVE" "$BASE"
        magesnap index --base "$BASE"
      else
        rm -f "$ARCHIVE"
        magesnap index
      fi
    # The archive holds the source of every package, so only a private project keeps one.
    - |
      if [ "$CI_PROJECT_VISIBILITY" = private ] || [ "$MAGESNAP_PUBLIC_ARCHIVE" = true ]; then
        magesnap snapshot save "$ARCHIVE" --no-index
      fi
    - |
      if [ -n "$CI_MERGE_REQUEST_IID" ] && [ -f "$BASE" ]; then
        magesnap snapshot diff "$BASE" "$MAGESNAP_SNAPSHOT" --format markdown >"$DIFF"
        cat "$DIFF"
      fi
    # GitLab would run a line that starts with a slash as a quick action.
    - |
      if [ -f "$DIFF" ] && [ -n "$MAGESNAP_GITLAB_TOKEN" ]; then
        sed 's|^/|\\/|' "$DIFF" |
          curl --fail --silent --show-error --output /dev/null --data-urlencode body@- \
            --header "PRIVATE-TOKEN: $MAGESNAP_GITLAB_TOKEN" \
            "$CI_API_V4_URL/projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"
      fi
    # The second run writes the same findings to the log, and its exit status decides.
    - magesnap check --format gitlab >"$QUALITY" || true
    - magesnap check --format full
  artifacts:
    when: always
    access: developer
    paths: [$ARCHIVE, $DIFF]
    reports:
      codequality: $QUALITY
    expire_in: 30 days
