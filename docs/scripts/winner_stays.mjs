#!/usr/bin/env node
// Winner stays on: two play, and whoever does not win goes to the back of the queue.
//
//   node winner_stays.mjs shunt host --headless --rounds 1 --round 60s
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const [program, ...args] = process.argv.slice(2);
const shunt = spawn(program, [...args, "--commands"], { stdio: ["pipe", "pipe", "inherit"] });
shunt.on("exit", (status) => process.exit(status ?? 1));
for (const stop of ["SIGINT", "SIGTERM"]) process.on(stop, () => shunt.kill());

const send = (command, fields) => shunt.stdin.write(JSON.stringify({ command, ...fields }) + "\n");

let queue = []; // keys; the first two play
let playing = [];

// arrange takes one step toward the next match. Each status brings the next step.
function arrange({ members, players }) {
  const here = members.filter((m) => !m.me);
  // Somebody who is off the bench and still takes no seat only wants to watch.
  const watchers = queue.slice(0, 2).filter((key) => here.some((m) => m.key === key && !m.benched) && !players.some((p) => p.key === key));
  const others = [...new Set([...queue, ...here.map((m) => m.key)])].filter((key) => here.some((m) => m.key === key) && !watchers.includes(key));
  queue = [...others, ...watchers];
  const pair = queue.slice(0, 2);
  const wrong = here.filter((m) => m.benched === pair.includes(m.key));
  for (const m of wrong) send("bench", { player: m.key, on: !m.benched });
  const seated = pair.map((key) => players.find((p) => p.key === key)).filter(Boolean);
  if (wrong.length === 0 && seated.length === 2) {
    send("announce", { text: `${seated[0].name} plays ${seated[1].name}.` });
    send("start");
  }
}

send("intercept", { starts: true });
for await (const line of createInterface({ input: shunt.stdout })) {
  const e = JSON.parse(line);
  switch (e.event) {
    case "hosting":
      console.log("Invite:", e.invite);
      break;
    case "player_joined":
      if (!queue.includes(e.key)) queue.push(e.key);
      send("bench", { player: e.key }); // until it is their turn
      break;
    case "player_left":
      if (playing.includes(e.key)) send("stop");
      break;
    case "match_started":
      playing = e.players.map((p) => p.key);
      break;
    case "match_ended": {
      // After a draw both go. After a stop nobody loses their place.
      const losers = e.stopped ? [] : e.players.filter((p) => !p.won).map((p) => p.key);
      queue = [...queue.filter((key) => !losers.includes(key)), ...queue.filter((key) => losers.includes(key))];
      playing = [];
      if (e.winner) send("announce", { text: `${e.winner} stays on.` });
      break;
    }
    case "status":
      if (e.phase === "lobby" || e.phase === "podium") arrange(e);
      break;
  }
}
