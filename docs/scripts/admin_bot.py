#!/usr/bin/env python3
"""An admin bot: it keeps out some names, greets players and takes ! commands.

    python3 admin_bot.py shunt host --headless --room friday
"""
import json
import signal
import subprocess
import sys

UNWANTED = ("admin", "moderator")  # parts of names that could mislead
FOR_ADMINS = ("kick", "ban", "unban", "mute", "bench")

shunt = subprocess.Popen(
    sys.argv[1:] + ["--commands"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
)
for stop in (signal.SIGINT, signal.SIGTERM):
    signal.signal(stop, lambda *_: shunt.terminate())


def send(command, **fields):
    print(json.dumps({"command": command, **fields}), file=shunt.stdin, flush=True)


def tell(key, text):
    send("announce", player=key, text=text[:160])


def obey(key, text):
    word, _, rest = text[1:].partition(" ")
    if word not in FOR_ADMINS:
        tell(key, "Admins can say " + ", ".join(f"!{word} NAME" for word in FOR_ADMINS))
    elif key not in admins:
        tell(key, "That is for admins.")
    else:
        send(word, player=rest, id=key)  # the id says who gets the reply


admins = set()
send("intercept", chat=True, joins=True, id="ready")
for line in shunt.stdout:
    e = json.loads(line)
    kind = e["event"]
    if kind == "hosting":
        print("Invite:", e["invite"], flush=True)
    elif kind == "status":
        admins = {member["key"] for member in e["members"] if member["admin"]}
    elif kind == "join_request":
        unwanted = any(part in e["name"].lower() for part in UNWANTED)
        send("reject" if unwanted else "approve", player=e["key"])
    elif kind == "player_joined":
        tell(e["key"], f"Welcome, {e['name']}. Say !help for my commands.")
    elif kind == "chat" and e["hidden"]:
        obey(e["key"], e["text"])
    elif kind == "reply" and e.get("id") == "ready":
        print("Ready." if e["ok"] else e["message"], flush=True)
    elif kind == "reply" and "id" in e:
        tell(e["id"], e["message"])
sys.exit(shunt.wait())
