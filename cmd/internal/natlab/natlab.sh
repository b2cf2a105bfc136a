#!/usr/bin/env bash
# natlab: a toy internet of homes behind NATs, made of network namespaces.
#   server 203.0.113.1 -- core -- [carrier NAT] -- router -- machine
#
#   natlab up NAME=KIND[:MS]...  build "server" and the homes; MS is one-way delay
#   natlab exec NAME CMD...      run CMD on NAME's machine
#   natlab cut|mend NAME         start or end a silent blackout
#   natlab loss NAME PERCENT     drop that share each way (0 ends it)
#   natlab rebind NAME           new public address, NAT mappings forgotten
#   natlab dns DOMAIN IPV4       make DOMAIN lead to IPV4 for programs in the lab
#   natlab map NAME PROTOCOL     let NAME's router map ports by pcp, natpmp or upnp (needs miniupnpd)
#   natlab uplink NAME MBIT      limit what NAME sends, with a queue of two seconds
#   natlab count NAME            IP bytes so far on NAME's line: down, then up
#   natlab down                  end every process in the lab and remove it
#
# KIND is open (public address, no router), cone (port-restricted NAT), symmetric
# (random ports), cgnat (cone behind cone), tcponly (outbound TCP 80/443 only),
# tlsonly (as tcponly, and STUN is dropped unless it is encrypted),
# proxied (outbound TCP 3128 only), cloud (1:1 NAT, no hairpin), ipv6 (IPv6 only,
# firewalled), dual (symmetric and ipv6 at once) or lan (one more machine in the
# home before it). The server is also 2001:db8::1. KIND region is no home but a
# second core, MS from the first: the homes after it are there, with IPv4 only.
# KIND nat64 is ipv6 with NAT64 and DNS64, as on a mobile network; it needs tayga.
# KIND forwarded is cone with 9293/tcp and 3478/udp forwarded to its machine.
# Nothing leads out of a lab; NATLAB_PREFIX lets several labs run side by side.
# Needs root, iproute2, nftables, conntrack; delay also vde-switch, vde-wirefilter.
set -euo pipefail

readonly lab=${NATLAB_PREFIX:-natlab}
readonly backbone=$lab.core.net state=/run/natlab.$lab nat64=2001:db8:64::
# Where the line in hand leads: a namespace, its address, and its region if any.
core=$backbone gateway=203.0.113.254 region=''

usage() { sed -n '2,/^set /s/^# \?//p' "$0" >&2; exit 2; }
die() { echo "natlab: $*" >&2; exit 1; }
inside() { ip netns exec "$@"; }
exists() { [[ -e /run/netns/$1 ]]; }
known() {
	exists "$lab.$1" || die "no host '$1' in lab '$lab'"
	[[ ! -e $state/$1.core ]] || read -r core gateway region <"$state/$1.core"
}

# node NS FORWARD: a new namespace; FORWARD is 1 for a router.
node() {
	ip netns add "$1"
	inside "$1" sysctl -qew "net.ipv4.ip_forward=$2" "net.ipv6.conf.all.forwarding=$2" \
		net.ipv6.conf.default.accept_dad=0 net.ipv6.conf.default.router_solicitations=0
	ip -n "$1" link set lo up
}

# plug ROUTER NS NET HOST: put NS on ROUTER's LAN as NET.HOST.
plug() {
	ip -n "$1" link add "lan$4" up master lan type veth peer name wan netns "$2"
	ip -n "$2" -batch - <<-END
		addr add $3.$4/24 dev wan
		link set wan up
		route add default via $3.1
	END
}

# nat UP DOWN NET KIND: make UP a NAT router with DOWN behind it on NET.0/24.
nat() {
	local flags='' allow='' inbound='' inspect=''
	case $4 in
	symmetric | dual) flags=fully-random ;;
	tcponly) allow='tcp dport { 80, 443 }' ;;
	tlsonly) allow='tcp dport { 80, 443 }' inspect='meta l4proto tcp @ih,32,32 0x2112a442 drop;' ;;
	proxied) allow='tcp dport 3128' ;;
	forwarded) inbound="iifname \"wan\" meta l4proto . th dport { tcp . 9293, udp . 3478 } dnat ip to $3.2;" ;;
	nat64) allow='meta nfproto ipv6' inspect='iifname "nat64" accept;' ;;
	ipv6) allow='meta nfproto ipv6' ;;
	cloud) inbound="iifname \"wan\" dnat ip to $3.2;" ;;
	esac
	node "$1" 1
	ip -n "$1" link add lan up type bridge mcast_snooping 0
	ip -n "$1" addr add "$3.1/24" dev lan
	plug "$1" "$2" "$3" 2
	# The input chain matters: an unsolicited packet that reached the router
	# would leave a conntrack entry holding the very port a hole punch needs.
	inside "$1" nft -f - <<-END
		table inet router {
		  chain input { type filter hook input priority filter; iifname "wan" meta l4proto != icmpv6 drop; }
		  chain forward { type filter hook forward priority filter; policy drop; $inspect
		    iifname "lan" oifname "lan" accept; ct state established,related accept; ct status dnat accept;
		    iifname "lan" ct state new $allow accept; }
		  chain in { type nat hook prerouting priority dstnat; $inbound }
		  chain out { type nat hook postrouting priority srcnat; meta nfproto ipv4 oifname "wan" masquerade $flags; }
		}
	END
}

# route6 NAME EDGE ADDRESS PREFIX: route PREFIX to EDGE, which holds ADDRESS.
route6() {
	ip -n "$core" addr add fe80::fe/64 dev "to-$1"
	ip -n "$2" addr add "$3/128" dev wan
	ip -n "$2" addr add fe80::2/64 dev wan
	ip -n "$2" -6 route add default via fe80::fe dev wan
	ip -n "$core" route add "$4" via fe80::2 dev "to-$1"
}

# home6 NAME NUMBER: give the home behind NAME's router an IPv6 network.
home6() {
	local net=2001:db8:$2
	route6 "$1" "$lab.$1.router" "$net:ff::1" "$net::/48"
	ip -n "$lab.$1.router" addr add "$net::1/64" dev lan
	ip -n "$lab.$1" addr add "$net::2/64" dev wan
	ip -n "$lab.$1" -6 route add default via "$net::1"
}

# translate NAME: run NAT64 on NAME's router.
translate() {
	local conf=$state/$1.nat64 router=$lab.$1.router
	printf '%s\n' 'tun-device nat64' 'ipv4-addr 192.168.255.1' 'dynamic-pool 192.168.255.0/24' \
		"prefix $nat64/96" 'ipv6-addr 2001:db8:65::1' >"$conf"
	inside "$router" tayga --config "$conf" </dev/null >"$conf.log" 2>&1
	ip -n "$router" link set nat64 up
	ip -n "$router" route add 192.168.255.0/24 dev nat64
	ip -n "$router" route add "$nat64/96" dev nat64
}

# dns DOMAIN IPV4: "ip netns exec" mounts these files as /etc/hosts. Running programs see changes.
dns() {
	local path ns others
	for path in "/run/netns/$lab".*; do
		ns=${path##*/}
		mkdir -p "/etc/netns/$ns"
		others=$(grep -sv " $1\$" "/etc/netns/$ns/hosts" || echo '127.0.0.1 localhost')
		[[ ! -e $state/${ns#"$lab".}.nat64 ]] || others+=$'\n'"$nat64$2 $1"
		printf '%s\n' "$others" "$2 $1" >"/etc/netns/$ns/hosts"
	done
}

# line NAME EDGE MS: wire namespace EDGE to the core's port to-NAME, with empty
# fault chains. A delayed line runs veth - bridge - tap - wirefilter - tap.
line() {
	local port=to-$1 near=to-$1 hook='type filter hook forward priority filter'
	(($3 == 0)) || near=ve-$1
	echo "$core $gateway $region" >"$state/$1.core"
	ip -n "$core" link add "$near" up type veth peer name wan netns "$2"
	ip -n "$2" link set wan up
	if (($3 > 0)); then
		ip -n "$core" tuntap add "ta-$1" mode tap
		ip -n "$core" tuntap add "$port" mode tap
		ip -n "$core" link add "br-$1" up type bridge mcast_snooping 0
		ip -n "$core" link set "$near" master "br-$1"
		ip -n "$core" link set "ta-$1" master "br-$1" up
		{
			inside "$core" vde_switch --daemon --hub --tap "ta-$1" --sock "$state/$1.hub"
			# wirefilter exits when its input ends, hence the sleep.
			inside "$core" setsid -f sh -c "sleep infinity | wirefilter -v $state/$1.hub:tap://$port -d $3"
		} </dev/null >"$state/$1.log" 2>&1
		ip -n "$core" link set "$port" up
	fi
	ip -n "$core" addr add "$gateway/32" dev "$port"
	inside "$core" nft "table inet faults { chain cut_$1 { $hook; }; chain loss_$1 { $hook; };
		chain count_$1 { $hook + 1; oifname \"$port\" counter; iifname \"$port\" counter; }; }"
}

# publish NAME EDGE [ADDRESS]: give EDGE a public address in place of any it had;
# by default one that this lab has not used before.
publish() {
	local address=${3:-} n
	if [[ -z $address ]]; then
		n=$(($(<"$state/last") + 1)) address=198.51.100.$n
		((n < 255)) || die "out of public addresses"
		echo "$n" >"$state/last"
	fi
	ip -n "$core" route flush dev "to-$1"
	ip -n "$2" -4 addr flush dev wan
	ip -n "$2" addr add "$address/32" dev wan
	ip -n "$2" route replace default via "$gateway" dev wan onlink
	ip -n "$core" route add "$address" dev "to-$1"
	[[ -z $region ]] || ip -n "$backbone" route add "$address" via "$gateway" dev "to-$region" onlink
	echo "$1 $address"
}

# fault CHAIN NAME [MATCH]: drop what MATCHes on NAME's line; no MATCH, no drops.
fault() {
	local rules="flush chain inet faults $1_$2" way
	known "$2"
	for way in ${3:+iifname oifname}; do rules+="; add rule inet faults $1_$2 $way \"to-$2\" $3 drop"; done
	inside "$core" nft "$rules"
}

# edge NAME: the namespace that holds NAME's public address.
edge() { local ns; for ns in "$lab.$1"{.carrier,.router,}; do exists "$ns" && break; done; echo "$ns"; }

up() {
	local spec name kind ms router='' i=0 machines=2
	! exists "$core" || die "lab '$lab' is already up"
	trap down EXIT # leave nothing half built
	mkdir -p "$state" && echo 0 >"$state/last"
	node "$core" 1
	# Only the far end of a delayed line may answer ARP, or packets take a short cut.
	inside "$core" sysctl -qw net.ipv4.conf.all.arp_ignore=1
	ip -n "$core" route add blackhole default # strays vanish without an ICMP error
	node "$lab.server" 0
	line server "$lab.server" 0
	publish server "$lab.server" 203.0.113.1
	route6 server "$lab.server" 2001:db8::1 2001:db8::1/128
	for spec; do
		[[ $spec =~ ^([a-z][a-z0-9]{0,11})=(open|cone|symmetric|cgnat|tcponly|tlsonly|proxied|cloud|ipv6|nat64|forwarded|dual|lan|region)(:([0-9]{1,4}))?$ ]] ||
			die "bad home '$spec': want NAME=KIND[:MS], NAME of up to 12 from a-z0-9"
		name=${BASH_REMATCH[1]} kind=${BASH_REMATCH[2]} ms=$((10#${BASH_REMATCH[4]:-0}))
		! exists "$lab.$name" || die "name '$name' is taken"
		node "$lab.$name" 0
		if [[ $kind == region ]]; then
			known server
			inside "$lab.$name" sysctl -qw net.ipv4.ip_forward=1 net.ipv4.conf.all.arp_ignore=1
			line "$name" "$lab.$name" "$ms"
			publish "$name" "$lab.$name"
			core=$lab.$name gateway=198.51.100.$(<"$state/last") region=$name router=''
			continue
		fi
		if [[ $kind == lan ]]; then
			exists "$router" || die "'$spec' must follow a home that has a router"
			plug "$router" "$lab.$name" "192.168.$i" $((++machines))
			continue
		fi
		i=$((i + 1)) router=$lab.$name.router
		[[ $kind == open ]] || nat "$lab.$name.router" "$lab.$name" "192.168.$i" "$kind"
		[[ $kind != cgnat ]] || nat "$lab.$name.carrier" "$lab.$name.router" "100.64.$i" cone
		line "$name" "$(edge "$name")" "$ms"
		publish "$name" "$(edge "$name")"
		[[ $kind != ipv6 && $kind != nat64 && $kind != dual ]] || home6 "$name" "$i"
		[[ $kind != ipv6 && $kind != nat64 ]] || ip -n "$lab.$name" -4 addr flush dev wan
		[[ $kind != nat64 ]] || translate "$name"
	done
	trap - EXIT
}

rebind() {
	known "$1"
	[[ $1 != server ]] || die "the server's address is fixed"
	publish "$1" "$(edge "$1")"
	inside "$(edge "$1")" conntrack -F 2>/dev/null
}

# map NAME PROTOCOL: miniupnpd maps nothing at an address for documentation, so
# the router moves to the next block, which nothing outside the lab ever sees.
map() {
	known "$1"
	local router=$lab.$1.router conf=$state/$1.miniupnpd upnp=no natpmp=yes drop=''
	if [[ $(edge "$1") == "$router" ]]; then
		publish "$1" "$router" "$(ip -n "$router" -4 -br addr show wan | grep -o '198\.51\.[0-9.]*' | sed 's/\.100\./.101./')"
	fi
	case $2 in
	upnp) upnp=yes natpmp=no ;;
	natpmp) drop='udp dport 5351 @ih,0,8 2 drop' ;; # one switch turns on both, and 2 is PCP's version
	pcp) ;;
	*) die "PROTOCOL is pcp, natpmp or upnp" ;;
	esac
	inside "$router" nft -f - <<-END
		table inet mapped {
		  chain forward {}
		  chain pre {}
		  chain post {}
		  chain in { type nat hook prerouting priority dstnat - 1; jump pre; }
		  chain input { type filter hook input priority filter; $drop
		  }
		}
	END
	printf '%s\n' ext_ifname=wan listening_ip=lan ipv6_disable=yes "enable_upnp=$upnp" "enable_natpmp=$natpmp" secure_mode=yes \
		min_lifetime=2 max_lifetime=4 upnp_table_name=mapped upnp_nat_table_name=mapped upnp_forward_chain=forward \
		upnp_nat_chain=pre upnp_nat_postrouting_chain=post uuid=00000000-0000-4000-8000-000000000001 >"$conf"
	inside "$router" setsid -f miniupnpd -d -f "$conf" -P "$conf.pid" </dev/null >"$conf.log" 2>&1
	timeout 20 sh -c "until grep -q 'Listening for NAT-PMP\|HTTP listening' '$conf.log'; do sleep 0.05; done" || die "miniupnpd: $(<"$conf.log")"
}

down() {
	local path
	for path in "/run/netns/$lab".*; do
		[[ -e $path ]] || continue
		ip netns pids "${path##*/}" | xargs -r kill -KILL 2>/dev/null || true
		ip netns del "${path##*/}"
	done
	rm -rf "$state" "/etc/netns/$lab".*
}

[[ $lab =~ ^[A-Za-z0-9][A-Za-z0-9_-]*$ ]] || die "NATLAB_PREFIX takes letters, digits, - and _"
((EUID == 0 || $# == 0)) || die "must run as root"
case ${1:-}:$# in
up:*) up "${@:2}" ;;
exec:[12]) usage ;;
exec:*) known "$2"; exec ip netns exec "$lab.$2" "${@:3}" ;;
cut:2) fault cut "$2" counter ;;
mend:2) fault cut "$2" ;;
loss:3)
	[[ $3 =~ ^(100|[1-9]?[0-9])$ ]] || die "PERCENT is a whole number from 0 to 100"
	if (($3 > 0)); then fault loss "$2" "numgen random mod 100 <= $(($3 - 1))"; else fault loss "$2"; fi ;;
count:2) known "$2"; inside "$core" nft list chain inet faults "count_$2" | sed -n 's/.* bytes //p' ;;
dns:3) dns "$2" "$3" ;;
map:3) map "$2" "$3" ;;
uplink:3) known "$2"; inside "$(edge "$2")" tc qdisc replace dev wan root tbf rate "$3mbit" burst 16k latency 2s ;;
rebind:2) rebind "$2" ;;
down:1) down ;;
*) usage ;;
esac
