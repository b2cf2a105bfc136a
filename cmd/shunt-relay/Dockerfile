# From the top of a clone: docker build -f cmd/shunt-relay/Dockerfile -t shunt-relay .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go run ./cmd/shunt-release --platforms "linux/$(go env GOARCH)" --programs shunt-relay --out /dist \
 && mkdir /app /data \
 && tar -xzf /dist/*.tar.gz -C /app --strip-components 1

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /app/shunt-relay /app/THIRD-PARTY-NOTICES.txt /
COPY --from=build --chown=65532:65532 /data /data
USER 65532:65532
ENV SHUNT_RELAY_DATA=/data SQLITE_TMPDIR=/data
VOLUME /data
EXPOSE 9293/tcp 443/tcp 3478/tcp 3478/udp
ENTRYPOINT ["/shunt-relay"]
