# SHUNT_RELAY_DOMAIN=play.example.org docker compose up -d --build
services:
  relay:
    build:
      context: ../..
      dockerfile: cmd/shunt-relay/Dockerfile
    restart: unless-stopped
    environment:
      SHUNT_RELAY_DOMAIN: ${SHUNT_RELAY_DOMAIN:?give the relay's name or public address}
      SHUNT_RELAY_PUBLIC_IP: ${SHUNT_RELAY_PUBLIC_IP:-}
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

networks:
  default:
    # Without IPv6 here, Docker's proxy replaces the address of every IPv6 player with its
    # own, and they share one set of limits. Before version 27, Docker also needs
    # {"experimental": true, "ip6tables": true} in /etc/docker/daemon.json.
    # Remove this section on a machine whose kernel has IPv6 switched off.
    enable_ipv6: true
    ipam:
      config:
        - subnet: fd73:6875:6e74::/64

volumes:
  data:
