# An image that holds simrun and nothing else. deploy/search-job.yaml runs it.
FROM docker.io/library/golang:1.25 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# What --version says.
ARG VERSION
ARG COMMIT
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=$VERSION -X main.commit=$COMMIT" \
	-o /out/simrun ./cmd/simrun && mkdir /out/work

FROM scratch
COPY --from=build /out/simrun /simrun
COPY --from=build --chown=65532:65532 /out/work /work
USER 65532:65532
WORKDIR /work
ENTRYPOINT ["/simrun"]
