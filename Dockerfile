# An image that holds simrun and nothing else. deploy/search-job.yaml runs it.
FROM golang:1.25 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /out/simrun ./cmd/simrun && mkdir /out/work

FROM scratch
COPY --from=build /out/simrun /simrun
COPY --from=build --chown=65532:65532 /out/work /work
USER 65532:65532
WORKDIR /work
ENTRYPOINT ["/simrun"]
