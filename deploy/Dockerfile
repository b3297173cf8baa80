# From the repository's root:
#   docker build -f deploy/Dockerfile .
#   docker buildx build --platform linux/amd64,linux/arm64 -f deploy/Dockerfile .
# Go cross-compiles, so neither platform needs emulation.
#
# It must also build without Buildx, where the platform's variables are empty and RUN has no --mount.
FROM --platform=${BUILDPLATFORM:-linux} golang:1.26-alpine AS modules
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
ARG TARGETOS
ARG TARGETARCH
ENV CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH GOFLAGS="-trimpath -buildvcs=false"

FROM modules AS imports
COPY . .
RUN go list -deps -f '{{if not (and .Module .Module.Main)}}{{.ImportPath}}{{end}}' ./cmd/wizard >/libraries \
 && sort -o /libraries /libraries

# The libraries take most of the time. Their layer is kept for as long as their list stays the same.
FROM modules AS build
COPY --from=imports /libraries /libraries
RUN xargs go build </libraries
COPY . .
ARG VERSION
RUN go build -ldflags "-s -w -X github.com/wizard/wizard/internal/ops/version.release=$VERSION" \
    -o /out/wizard ./cmd/wizard \
 && mkdir /out/empty

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/wizard /usr/local/bin/wizard
# A new volume takes its owner from the folder that it is mounted on.
COPY --from=build --chown=65532:65532 /out/empty /data
COPY --from=build --chown=65532:65532 /out/empty /secret
USER 65532:65532
WORKDIR /data
# No friend can open a container's own address.
ENV PATH=/usr/local/bin DATA_DIR=/data INVITE_URL=off
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=5s CMD ["wizard", "health"]
ENTRYPOINT ["wizard"]
CMD ["serve"]
