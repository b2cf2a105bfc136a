# SHUNT_RELAY_DOMAIN=play.example.org SHUNT_RELAY_PUBLIC_IP=203.0.113.1 docker compose up -d --build
services:
  relay:
    build:
      context: ../..
      dockerfile: cmd/shunt-relay/Dockerfile
    restart: unless-stopped
    environment:
      SHUNT_RELAY_DOMAIN: ${SHUNT_RELAY_DOMAIN:?name the relay's domain}
      # A container is behind a NAT of its own.
      SHUNT_RELAY_PUBLIC_IP: ${SHUNT_RELAY_PUBLIC_IP:?name this machine's public address}
    ports:
      - "80:80/tcp"
      - "443:443/tcp"
      - "3478:3478/udp"
    volumes:
      - data:/data
    sysctls:
      net.ipv4.ip_unprivileged_port_start: 0
    ulimits:
      nofile: 131072
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
