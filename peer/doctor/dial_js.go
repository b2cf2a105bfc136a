package doctor

import "net/url"

// explainDial has nothing to go on: a page is never told why a connection failed.
func explainDial(*url.URL, error) error { return nil }
