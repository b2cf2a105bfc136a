package room

import (
	"cmp"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/internal/codec"
)

// The limits of SetScore and MoveBody, on either side of zero.
const (
	MaxScore     = 999
	MaxMovePos   = 2 * arena.MaxCoordinate // metres
	MaxMoveSpeed = 40                      // metres a second
)

const (
	denyNoRound     denial = "No round is being played."
	denyNoTeams     denial = "These rules have no teams."
	denyElimination denial = "These rules count the cars that each outlasts, so a score cannot be set."
	denyNoSeat      denial = "That player has no seat."
	denyNoBall      denial = "These rules have no ball."
	denyNotDriving  denial = "That vehicle is not on the arena."
)

// SetScore sets a score of this round, or with Add adds to it.
type SetScore struct {
	Seat   game.Seat // game.NoSeat for Team's score
	Team   game.Team
	Points int16
	Add    bool
}

func (c *SetScore) check(w *game.World) error {
	return cmp.Or(
		deny(w.Match.Phase != game.Countdown && w.Match.Phase != game.Playing, denyNoRound),
		deny(w.Match.Elimination, denyElimination),
		deny(c.Seat >= game.NoSeat && !w.Match.Teams, denyNoTeams),
		deny(c.Seat < game.NoSeat && w.Vehicles[c.Seat].State == game.Vacant, denyNoSeat))
}

func (c *SetScore) apply(s *State) Notice {
	if c.check(&s.World) != nil {
		return Notice{}
	}
	score, points := &s.World.Match.Goals[c.Team], int(c.Points)
	if c.Seat < game.NoSeat {
		score = &s.World.Vehicles[c.Seat].Score
	}
	if c.Add {
		points += int(*score)
	}
	*score = int16(min(max(points, -MaxScore), MaxScore))
	return Notice{}
}

func (c *SetScore) code(w *codec.Codec) {
	codec.Max(w, &c.Seat, game.NoSeat)
	codec.Max(w, &c.Team, 1)
	codec.Int(w, &c.Points)
	w.Bool(&c.Add)
}

// MoveBody puts a vehicle or the ball somewhere. It sets only the parts that are asked for.
type MoveBody struct {
	Seat  game.Seat // game.NoSeat for the ball
	Pos   fixed.Vec // metres
	Vel   fixed.Vec // metres a tick
	Angle fixed.Angle

	SetPos, SetVel, SetAngle bool
}

func (c *MoveBody) check(w *game.World) error {
	if c.Seat >= game.NoSeat {
		return deny(w.Rules.Ruleset != game.Football, denyNoBall)
	}
	return deny(w.Vehicles[c.Seat].State != game.Driving, denyNotDriving)
}

func (c *MoveBody) apply(s *State) Notice {
	if c.check(&s.World) != nil {
		return Notice{}
	}
	body := s.World.Body(int(c.Seat))
	if c.SetPos {
		body.Pos = c.Pos
		body.Life++ // so that it is not drawn sliding there
	}
	if c.SetVel {
		body.Vel = c.Vel
	}
	if c.SetAngle {
		body.Angle, body.Spin = c.Angle, 0
	}
	return Notice{}
}

func (c *MoveBody) code(w *codec.Codec) {
	codec.Max(w, &c.Seat, game.NoSeat)
	if w.Bool(&c.SetPos); c.SetPos {
		codeVec(w, &c.Pos, MaxMovePos*fixed.One)
	}
	if w.Bool(&c.SetVel); c.SetVel {
		codeVec(w, &c.Vel, MaxMoveSpeed*fixed.One/fixed.Num(game.Second))
	}
	if w.Bool(&c.SetAngle); c.SetAngle {
		codec.Word(w, &c.Angle)
	}
}

func codeVec(w *codec.Codec, v *fixed.Vec, limit fixed.Num) {
	for _, n := range [...]*fixed.Num{&v.X, &v.Y} {
		codec.Int(w, n)
		w.Check(*n >= -limit && *n <= limit)
	}
}
