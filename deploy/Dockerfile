# `make image` builds this from the repository's root.

FROM node:22-bookworm-slim AS node

FROM rust:1.95-bookworm AS build
# services/gateway/page bundles the web page with Node.js.
COPY --from=node /usr/local/bin/node /usr/local/bin/node
COPY --from=node /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm
WORKDIR /src
COPY . .
ARG PLUMBLINE_BUILD_COMMIT
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    : "${PLUMBLINE_BUILD_COMMIT:?give it with --build-arg, or run make image}" \
    && cargo build --locked --release -p plumbline \
    && install -m 755 target/release/plumbline /plumbline

FROM debian:bookworm-slim
# The sql-executor and the surgeon run git, and tini reaps what a cancelled one leaves.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git tini \
    && rm -rf /var/lib/apt/lists/* \
    && find / -xdev -type f -perm /6000 -exec chmod a-s {} + \
    && groupadd --gid 65532 plumbline \
    && useradd --uid 65532 --gid 65532 --no-log-init --home-dir /tmp --shell /usr/sbin/nologin plumbline
COPY --from=build /plumbline /usr/local/bin/plumbline
USER 65532:65532
ENV HOME=/tmp
ARG PLUMBLINE_BUILD_COMMIT
RUN --mount=type=bind,source=deploy/check-image.sh,target=/mnt/check-image.sh \
    --mount=type=bind,source=context-repo,target=/mnt/context \
    sh /mnt/check-image.sh "$PLUMBLINE_BUILD_COMMIT" /mnt/context
LABEL org.opencontainers.image.title=Plumbline org.opencontainers.image.revision=$PLUMBLINE_BUILD_COMMIT
EXPOSE 7480 9464
ENTRYPOINT ["tini", "--", "plumbline"]
CMD ["--help"]
