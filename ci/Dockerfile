# Indexes a shop, and ends in an image that holds only the static server and the snapshot.
# The build's context is the shop, after `composer install`:
#
#   docker build -f MAGESNAP/ci/Dockerfile --build-context magesnap=MAGESNAP -t shop-magesnap SHOP
#
# MAGESNAP is a checkout of magesnap.

# `--build-context magesnap=...` takes this stage's place.
FROM scratch AS magesnap

FROM rust:1.95-alpine AS install
RUN apk add --no-cache musl-dev
# The address of a release's files. Without one, or without this platform there, the checkout is built.
ARG RELEASE_URL
RUN --mount=type=bind,from=magesnap,target=/source \
    --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/target \
    CARGO_TARGET_DIR=/target /source/packaging/install /installed "${RELEASE_URL}"

# `--build-context programs=DIR` takes this stage's place, with the two programs of a release.
FROM scratch AS programs
COPY --from=install /installed/bin/ /

FROM alpine:3 AS index
COPY --from=programs /magesnap /usr/local/bin/
# Shops that share a builder each want a cache of their own.
ARG CACHE=magesnap
ARG INDEX_FLAGS
ARG HF_ENDPOINT
# The cache keeps the model and the last snapshot, so only what changed is indexed again. It also
# keeps blobs of the snapshot before, which the trip through an archive leaves behind.
RUN --mount=type=bind,target=/shop \
    --mount=type=cache,id=${CACHE},target=/cache,sharing=locked \
    HF_HOME=/cache/models magesnap snapshot save /shop.tar /shop --snapshot /cache/snapshot ${INDEX_FLAGS} \
    && magesnap snapshot load /shop.tar --output /snapshot \
    && rm /shop.tar

FROM scratch
COPY --from=programs /magesnap-server /magesnap-server
COPY --from=index /snapshot /snapshot
ENV MAGESNAP_SNAPSHOT=/snapshot
USER 65534:65534
EXPOSE 8765
ENTRYPOINT ["/magesnap-server"]
