# For a shop's .gitlab-ci.yml. An earlier job must pass on what `composer install` made.
# Set the variables MAGESNAP_GIT (magesnap's git URL) and MAGESNAP_REV (a tag or commit of it).
# With MAGESNAP_GITLAB_TOKEN (scope `api`), the job comments on merge requests.
magesnap:
  stage: test
  image: rust:1.95
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      variables:
        ARCHIVE_POLICY: pull
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      variables:
        ARCHIVE_POLICY: pull-push
  variables:
    ARCHIVE: .magesnap/shop.tar.zst
    BASE: .magesnap/base.tar.zst
    HF_HOME: $CI_PROJECT_DIR/.magesnap/program/models
  cache:
    - key: magesnap-program-$MAGESNAP_REV
      paths: [.magesnap/program]
      when: always
    # Only the default branch saves an archive, so a merge request is compared with that.
    - key: magesnap-snapshot
      paths: [$ARCHIVE]
      policy: $ARCHIVE_POLICY
      unprotect: true
      when: always
  script:
    - export PATH="$PWD/.magesnap/program/bin:$PATH"
    - |
      command -v magesnap ||
        cargo install --locked --root .magesnap/program --git "$MAGESNAP_GIT" --rev "$MAGESNAP_REV" magesnap
    - |
      if magesnap snapshot verify "$ARCHIVE"; then
        mv "$ARCHIVE" "$BASE"
        magesnap index --base "$BASE"
      else
        magesnap index
      fi
    - magesnap snapshot save "$ARCHIVE" --no-index
    - |
      if [ -n "$CI_MERGE_REQUEST_IID" ] && [ -f "$BASE" ]; then
        magesnap snapshot diff "$BASE" "$ARCHIVE" --format markdown >.magesnap/diff.md
        cat .magesnap/diff.md
      fi
    # GitLab would run a line that starts with a slash as a quick action.
    - |
      if [ -f .magesnap/diff.md ] && [ -n "$MAGESNAP_GITLAB_TOKEN" ]; then
        sed 's|^/|\\/|' .magesnap/diff.md |
          curl --fail --silent --show-error --output /dev/null --data-urlencode body@- \
            --header "PRIVATE-TOKEN: $MAGESNAP_GITLAB_TOKEN" \
            "$CI_API_V4_URL/projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"
      fi
    - magesnap check
  artifacts:
    when: always
    paths: [$ARCHIVE, .magesnap/diff.md]
    expire_in: 30 days
