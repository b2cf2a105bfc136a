package signal

import "errors"

// Reason is the stable name of a failure, for scripts and statistics.
type Reason string

// The reasons that a player can be given. A later relay may add others.
const (
	BadInvite        Reason = "bad_invite"
	RelayUnreachable Reason = "relay_unreachable"
	NoSuchRoom       Reason = "no_such_room"
	RoomFull         Reason = "room_full"
	RoomLocked       Reason = "room_locked"
	WrongPassword    Reason = "wrong_password"
	VersionMismatch  Reason = "version_mismatch"
	Kicked           Reason = "kicked"
	Banned           Reason = "banned"
	RateLimited      Reason = "rate_limited"
	RoomClosed       Reason = "room_closed"
	BadFile          Reason = "bad_file"
	WrongHostKey     Reason = "wrong_host_key"
	WrongAddress     Reason = "wrong_address"
	RelayFull        Reason = "relay_full"
	RelayUnavailable Reason = "relay_unavailable"
	Replaced         Reason = "replaced"
	NameReserved     Reason = "name_reserved"
	BadLinkCode      Reason = "bad_link_code"
	BadRequest       Reason = "bad_request"
	RoomShut         Reason = "room_shut"
	CodeTaken        Reason = "code_taken"
	TooManyRooms     Reason = "too_many_rooms"
)

// Err returns the failure with its usual advice.
func (r Reason) Err() *Error { return &Error{Reason: r, Message: r.advice()} }

func (r Reason) advice() string {
	switch r {
	case BadInvite:
		return "That is not an invite. Paste the whole link, or type the 6-character code."
	case RelayUnreachable:
		return "The relay does not answer. Check its address and your connection."
	case NoSuchRoom:
		return "No room has that code on this relay. It may have closed, or the code may be mistyped. Ask the host for a new link."
	case RoomFull:
		return "The room is full. Try again when someone has left."
	case RoomLocked:
		return "The host has locked the room. Ask them to unlock it."
	case WrongPassword:
		return "The password is wrong. Ask the host for it."
	case VersionMismatch:
		return "The other side runs another version of Shunt. Update the older one."
	case Kicked:
		return "The host removed you from the room. Join another, or host your own."
	case Banned:
		return "This relay's operator has banned your account. Ask them, or use another relay."
	case RateLimited:
		return "Too many attempts or connections came from your address. Wait a minute and try again."
	case RoomClosed:
		return "The room has closed. Ask for a new invite, or host your own."
	case RoomShut:
		return "The room is shut just now. The same link works as soon as its owner opens it."
	case CodeTaken:
		return "The room's code belongs to another account on this relay. Use the account that made the room, or give the room a new code."
	case TooManyRooms:
		return "The relay holds no more codes for your account. Delete a room that you no longer use."
	case BadFile:
		return "The file is damaged or is not one of Shunt's. Choose another."
	case WrongHostKey:
		return "This relay needs a host key to open a room. Ask its operator, and pass it with --host-key."
	case WrongAddress:
		return "The relay does not go by this address. Use its own, or have its operator set --public-url to this one."
	case RelayFull:
		return "The relay has reached its limit. Try again later, or use another relay."
	case RelayUnavailable:
		return "The relay cannot take new players just now. Try again in a moment."
	case Replaced:
		return "You joined this room again from somewhere else. Carry on there."
	case NameReserved:
		return "Another player has reserved that name, or one like it, on this relay. Choose another, or if it is yours, enter your recovery code under Settings, Account."
	case BadLinkCode:
		return "That link code is wrong, used or expired. Make a new one on the other device."
	case BadRequest:
		return "The relay could not understand the request. Update Shunt and try again."
	}
	return "The relay refused. Try again later."
}

// Error is a failure that reaches a player. Message says what to do next.
type Error struct {
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
	cause   error
}

// Error returns the message.
func (e *Error) Error() string { return e.Message }

// Unwrap returns the underlying failure, if it happened on this machine.
func (e *Error) Unwrap() error { return e.cause }

// ReasonOf returns the reason of the Error in err's chain, or "" without one.
func ReasonOf(err error) Reason {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Reason
	}
	return ""
}

// cleaned makes an error that came from the network safe to print.
func (e *Error) cleaned() *Error {
	out := Reason(CleanText(string(e.Reason), 40)).Err()
	if m := CleanText(e.Message, 300); m != "" {
		out.Message = m
	}
	return out
}
