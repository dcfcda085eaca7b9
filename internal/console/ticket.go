package console

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/remit-authz/remit/internal/store"
)

// ticket is a sign-in. The cookie holds it encrypted under the hash of its own key, so every replica can open it
// with no shared state or setting. The cookie alone does not give the key away, and the database alone cannot
// make a cookie, since that takes the key.
type ticket struct {
	Secret    string    `json:"secret"`
	FormToken string    `json:"form_token"`
	ExpiresAt time.Time `json:"expires_at"`
}

var (
	errSignedOut = errors.New("not signed in")
	encoding     = base64.RawURLEncoding
)

func ticketCipher(keyHash []byte) (cipher.AEAD, error) {
	derived, err := hkdf.Key(sha256.New, keyHash, nil, "remit.console.ticket.1", 32)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(derived)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func (t ticket) seal(key *store.Key) (string, error) {
	box, err := ticketCipher(key.Hash)
	if err != nil {
		return "", err
	}
	plain, err := json.Marshal(t)
	return key.ID + "." + encoding.EncodeToString(box.Seal(nil, nil, plain, nil)), err
}

func (c *console) openTicket(ctx context.Context, cookie string) (t ticket, err error) {
	keyID, text, _ := strings.Cut(cookie, ".")
	sealed, err := encoding.DecodeString(text)
	if err != nil {
		return t, errSignedOut
	}
	keyHash, err := c.keyring.hash(ctx, keyID)
	if err != nil {
		return t, err
	}
	box, err := ticketCipher(keyHash)
	if err != nil {
		return t, err
	}
	plain, err := box.Open(nil, nil, sealed, nil)
	if err != nil || json.Unmarshal(plain, &t) != nil || !c.Now().Before(t.ExpiresAt) {
		return ticket{}, errSignedOut
	}
	return t, nil
}

// keyring finds a key's hash, which never changes. Whether the key is in force is the authority's to say.
type keyring struct {
	controls store.Controls
	extra    []store.Key
	known    atomic.Pointer[knownKeys]
}

type knownKeys struct {
	epoch  int64
	hashes map[string][]byte
}

func (k *keyring) hash(ctx context.Context, id string) ([]byte, error) {
	known := k.known.Load()
	if known == nil || known.hashes[id] == nil {
		var err error
		if known, err = k.refresh(ctx, known); err != nil {
			return nil, errors.Join(errNoStore, err)
		}
	}
	if known.hashes[id] == nil {
		return nil, errSignedOut
	}
	return known.hashes[id], nil
}

func (k *keyring) refresh(ctx context.Context, known *knownKeys) (*knownKeys, error) {
	if epoch, err := k.controls.Epoch(ctx); err != nil || known != nil && known.epoch == epoch {
		return known, err
	}
	control, err := k.controls.LoadControl(ctx)
	if err != nil {
		return nil, err
	}
	known = &knownKeys{control.Epoch, map[string][]byte{}}
	for _, key := range slices.Concat(k.extra, control.Keys) {
		known.hashes[key.ID] = key.Hash
	}
	k.known.Store(known)
	return known, nil
}
