# From the repository's root:
#   docker buildx build --platform linux/amd64,linux/arm64 -f deploy/Dockerfile .
# Go cross-compiles, so neither platform needs emulation.
FROM --platform=$BUILDPLATFORM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION
RUN --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -buildvcs=false \
    -ldflags "-s -w -X github.com/wizard/wizard/internal/ops/version.release=$VERSION" \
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
ENV PATH=/usr/local/bin DATA_DIR=/data
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=5s CMD ["wizard", "health"]
ENTRYPOINT ["wizard"]
CMD ["serve"]
