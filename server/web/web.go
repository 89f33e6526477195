// Package web serves the map and the impact of a change to a browser on the same machine.
//   - It only reads: every answer is to GET or HEAD, and is made from a snapshot.
//   - It listens on loopback, and every path starts with a random token. No cookie holds it, since other ports would get that.
//   - A request must name a loopback Host, against DNS rebinding, and may name no other Origin.
//   - A page loads nothing from elsewhere, and sends no Referer.
package web

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/archls/archls/index"
)

// Serve answers until ctx ends. The workspace has been scanned. Port 0 takes a free one; ready gets the address to open.
func Serve(ctx context.Context, workspace *index.Workspace, port uint16, ready func(address string)) error {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return fmt.Errorf("cannot serve the map: %w", err)
	}
	ctx, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	s, token := newSite(ctx, workspace), rand.Text()
	server := &http.Server{Handler: guarded(token, s), ReadHeaderTimeout: time.Minute, BaseContext: func(net.Listener) context.Context { return ctx }}
	running.Go(s.checkDocs)
	running.Go(func() { workspace.Watch(ctx, index.WatchingAlone(), s.noteChange) })
	running.Go(func() {
		<-ctx.Done()
		_ = server.Shutdown(context.WithoutCancel(ctx)) // its requests have been cancelled
	})
	ready("http://" + listener.Addr().String() + "/" + token + "/")
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

const policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// guarded passes on the requests that may be answered, with the token taken off their paths.
func guarded(token string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": policy, "Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff",
			"Cache-Control": "no-store", "Cross-Origin-Resource-Policy": "same-origin",
		} {
			w.Header().Set(name, value)
		}
		given, _, hasSlash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		origin := r.Header.Get("Origin")
		// Any port will do, since it may be forwarded.
		isLoopback := slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, (&url.URL{Host: r.Host}).Hostname())
		switch {
		case !isLoopback:
			http.Error(w, "archls answers only to the names 127.0.0.1 and localhost.", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "archls answers no other site.", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1:
			http.Error(w, "This address has no valid token. Open the one that `archls web` printed.", http.StatusForbidden)
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			w.Header().Set("Allow", "GET, HEAD")
			http.Error(w, "archls only reads.", http.StatusMethodNotAllowed)
		case !hasSlash:
			http.Redirect(w, r, "/"+token+"/", http.StatusFound)
		default:
			http.StripPrefix("/"+token+"/", next).ServeHTTP(w, r)
		}
	})
}
