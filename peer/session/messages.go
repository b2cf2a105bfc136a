package session

import (
	"errors"
	"fmt"

	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/signal"
)

// All that a session says to a player is in this file. The window, the page and
// the command line show the same words.

// What State.Message says while the session waits. Each must fit one short line.
const (
	waitingForRelay      = "Connecting…"
	waitingForSlowRelay  = "No answer yet. Still trying…"
	waitingToDial        = "The host may see your address."
	waitingForHost       = "Waiting for the host…"
	waitingForAbsentHost = "The host is away. Waiting for them…"
	waitingForShutRoom   = "The room is shut. Waiting for it to open…"
	waitingForGuests     = "Waiting for the guests to come back…"
	waitingForSilentHost = "The host is not answering…"
	waitingForApproval   = "Waiting to be let in…"
	waitingForNewHost    = "Moving to a new host…"
	waitingForHostsGame  = "The host cannot be reached. Waiting…"
	waitingForLostRelay  = "The relay is down. Reconnecting…"
	waitingForConnection = "The connection is down. Reconnecting…"
)

// Warnings and refusals.
const (
	warnHostMaySeeAddress = "This invite may lead to the host's own computer, which would see your address."
	warnHostSeesAddress   = "This room's relay runs on the host's computer, which therefore sees your address. The other guests do not."
	warnPasswordTooLong   = "That password is too long."
	warnRelayCannotVouch  = "This relay does not say whose name is reserved, so only admins can join. Update it, or let other names in."
	warnRelayHoldsNoCodes = "This relay is too old to hold a room's code, so this link ends with the room. All else is saved. Ask its operator to update it."
	warnLinkChanged       = "The room's link is not the one that it had last time. Send your guests the new one."
)

func warnEditReplaced(keptAs string) string {
	return fmt.Sprintf("The game has written over an edit in the room's file. The edited file is kept as %s.", keptAs)
}

// Reasons for ending that the relay has no part in.
const (
	badRules        signal.Reason = "bad_rules"
	cannotListen    signal.Reason = "cannot_listen"
	noRelay         signal.Reason = "no_relay"
	notApproved     signal.Reason = "not_approved"
	nameNotReserved signal.Reason = "name_not_reserved"
)

func failure(reason signal.Reason, message string) error {
	return &signal.Error{Reason: reason, Message: message}
}

func errBadRules(cause error) error {
	return failure(badRules, fmt.Sprintf("Those rules cannot be played: %v.", cause))
}

func errBadSettings() error {
	return failure(badRules, "A room has from 1 to 16 seats, and no more bots than that.")
}

func errNoRelay() error {
	return failure(noRelay, "Hosting from here needs a relay. Choose one in the settings.")
}

func errCannotListen(cause error) error {
	return failure(cannotListen, fmt.Sprintf("The built-in relay cannot start: %v.", cause))
}

func errNowhereToLook(askedNetwork bool) error {
	if askedNetwork {
		return failure(signal.NoSuchRoom, "No room on this network has that code, and no relay is set. The room may have closed. Ask the host for the whole link.")
	}
	return failure(signal.NoSuchRoom, "No relay is set to look that code up on. Ask the host for the whole link.")
}

func errHostNeverAnswered() error {
	return failure(signal.RoomClosed, "The host has not come back. Ask whether their game is still running.")
}

func errHostSilent() error {
	return failure(signal.RoomClosed, "The host has not answered for two minutes. Ask for a new invite.")
}

func errHostGone() error {
	return failure(signal.RoomClosed, "The host has gone, and the room ran on their computer, so the game is over. On a separate relay a room outlives its host.")
}

func errHostOrLineGone() error {
	return failure(signal.RoomClosed, "Either the host has gone or your own connection is down. Check it, then try the invite again.")
}

func errConnectionDown() error {
	return failure(signal.RelayUnreachable, "The connection has been down for two minutes. Check it, then join again.")
}

// refusal words peer.Err, or is nil if that is.
func refusal(err error) error {
	why, refused := errors.AsType[wire.Reason](err)
	switch {
	case !refused:
		return nil
	case why == wire.VersionMismatch:
		return signal.VersionMismatch.Err()
	case why == wire.RoomFull:
		return signal.RoomFull.Err()
	case why == wire.RoomLocked:
		return signal.RoomLocked.Err()
	case why == wire.NameNotReserved:
		return failure(nameNotReserved, "This room admits reserved names only. Reserve yours under Settings, Account, then join again. If you have, the room's relay needs an update.")
	case why == wire.NotApproved:
		return failure(notApproved, "This room chooses who may join, and has not let you in. Ask its owner.")
	case why == wire.Banned:
		return failure(signal.Kicked, "An admin has banned you from this room. Join another, or host your own.")
	}
	return signal.Kicked.Err()
}
